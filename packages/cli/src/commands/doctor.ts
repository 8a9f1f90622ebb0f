import { availableParallelism, cpus } from 'node:os';
import type { DeviceComparison } from '@coref/resolver';
import { terminalSafe } from '@coref/view';
import type { Command } from 'commander';
import { createModelOption } from '../options/model-options.js';
import { printText } from '../io/output.js';

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('show the versions, the device and the cache; on a GPU, compare it with the CPU')
    .addOption(createModelOption())
    .action(async ({ model }: { model?: string[] }) => {
      const [{ getRuntimeVersion, getCudaError }, { readHubSettings }, { compareDevices, download }] =
        await Promise.all([
          import('@coref/graph/internal'),
          import('@coref/encoder/internal'),
          import('@coref/resolver'),
        ]);
      const cudaError = await getCudaError();
      const { cache, offline } = readHubSettings();
      let needsDownload = false;
      const refuseRequest = () => {
        needsDownload = true;
        return Promise.reject(new Error('doctor makes no requests'));
      };
      const modelError = await download({ model, fetch: refuseRequest }).then(
        () => undefined,
        (error: Error) =>
          needsDownload
            ? 'a file is not in the cache, or is corrupt; `coref download` fetches it'
            : terminalSafe(error.message),
      );
      const rows = {
        Node: `${process.version} on ${process.platform} ${process.arch}`,
        'ONNX Runtime': await getRuntimeVersion(),
        CPU: `${cpus()[0]?.model.trim()}, ${availableParallelism()} cores`,
        CUDA: cudaError === undefined ? 'works, and is the default device' : `cannot be used: ${cudaError}`,
        Cache: `${cache}${offline ? ' (offline)' : ''}`,
        [model ? 'Model' : 'Default model']: modelError ?? 'ready',
      };
      await printRows(rows);
      if (cudaError === undefined && modelError === undefined)
        await printRows(formatComparison(await compareDevices({ model })));
    });
}

function printRows(rows: Record<string, string | undefined>): Promise<void> {
  return printText(Object.entries(rows).map(([label, value]) => `${label.padEnd(14)} ${value}\n`));
}

function formatComparison({ differences, fallbacks, wordsPerSecond }: DeviceComparison): Record<string, string> {
  const nodes = Object.entries(fallbacks).map(([operator, count]) => `${count} ${operator}`);
  return {
    'CUDA scores': `differ from the CPU's by up to ${differences.mention.toFixed(3)} for mentions and ${differences.pair.toFixed(3)} for pairs`,
    'On the CPU': nodes.join(', ') || 'no node',
    'Words a second': `${Math.round(wordsPerSecond.cuda)} on CUDA, ${Math.round(wordsPerSecond.cpu)} on the CPU`,
  };
}
