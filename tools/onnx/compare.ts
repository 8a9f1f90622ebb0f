/**
 * Exports a model, resolves short texts with it, and has scores.py compute the same scores from the export alone.
 *
 *     npx tsx tools/onnx/compare.ts [--model M] [--python PATH] TEXT_FILE...
 */
import { spawnSync } from 'node:child_process';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { decode, documentFromText } from '@coref/core';
import { modelSource } from '@coref/models';
import { exportOnnx, loadModel } from '@coref/span-model';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { model: { type: 'string', default: 'base' }, python: { type: 'string', default: 'python3' } },
});
if (positionals.length === 0) throw new Error('TEXT_FILE: expected at least one file');

const model = await loadModel(modelSource(values.model), { device: 'cpu', int8: false });
const run = model.runStage.bind(model);
const traces = [];
for (const file of positionals) {
  const document = documentFromText(file, await readFile(file, 'utf8'));
  if (model.encoder.splitIntoWindows(document, model.manifest.architecture.windowTokens).length !== 1)
    throw new Error(`${file} must fit in exactly one encoder window`);
  const stages: Record<string, unknown> = {};
  model.runStage = async (stage, feeds) => {
    const result = await run(stage, feeds);
    // Only the first run of `mentions` is over all the words.
    stages[stage] ??= { feeds, result };
    return result;
  };
  await decode(model, document);
  traces.push({ file, words: document.words.map(({ text }) => text), stages });
}
await model.release();

const directory = await mkdtemp(join(tmpdir(), 'coref-onnx-'));
try {
  await exportOnnx(model, directory);
  const input = JSON.stringify(traces, (_, value) =>
    ArrayBuffer.isView(value) ? [...(value as Float32Array)] : value,
  );
  const script = fileURLToPath(new URL('scores.py', import.meta.url));
  const { status, error } = spawnSync(values.python, [script, directory], {
    input,
    stdio: ['pipe', 'inherit', 'inherit'],
  });
  if (error) throw error;
  process.exitCode = status ?? 1;
} finally {
  await rm(directory, { recursive: true });
}
