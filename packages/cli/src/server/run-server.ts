import { Resolver } from '@coref/resolver';
import { pickOptions, recordOptionsSchema, type RecordOptions } from '@coref/resolver/internal';
import { printText } from '../io/output.js';
import { getModelOptions, type ModelFlags } from '../options/model-options.js';
import { startServer, type ServerOptions } from './start-server.js';

export interface ServeFlags extends ServerOptions, ModelFlags, RecordOptions {}

const STOP_SIGNALS = ['SIGTERM', 'SIGINT'] as const;

/** Fulfills on the first stop signal. The handlers are then removed, so a second signal kills the process. */
function waitForStopSignal(): Promise<void> {
  return new Promise((resolve) => {
    function handleSignal(): void {
      for (const signal of STOP_SIGNALS) process.off(signal, handleSignal);
      resolve();
    }
    for (const signal of STOP_SIGNALS) process.on(signal, handleSignal);
  });
}

/** Loads the model, serves until SIGTERM or SIGINT, and then finishes the admitted requests. */
export async function runServer(flags: ServeFlags): Promise<void> {
  const defaults = pickOptions<RecordOptions>(flags, recordOptionsSchema);
  const resolver = new Resolver({ ...getModelOptions(flags), preserveOrder: false });
  try {
    // Loads and compiles the model, so an invalid model or option fails the command and not the first request.
    await resolver.resolve('The server loads its model, and then it listens.', defaults);
    const server = await startServer({ resolver, defaults }, flags);
    const stopSignal = waitForStopSignal();
    await printText([`Listening on ${server.url}\n`]);
    await stopSignal;
    await server.stopServer();
  } finally {
    resolver.close();
  }
}
