/** Intercepts the creation of ONNX Runtime sessions, for the rest of the process. */
import { createHash } from 'node:crypto';
import { getRuntimeVersion } from '@coref/graph/internal';
import type { InferenceSession, Tensor } from 'onnxruntime-node';

export interface RunRecord {
  inputNames: string[];
  /** The total size of the inputs and outputs. */
  byteCount: number;
  seconds: number;
}

type CreateSession = (model: Uint8Array, options: InferenceSession.SessionOptions) => Promise<InferenceSession>;

export async function wrapSessionFactory(wrap: (create: CreateSession) => CreateSession): Promise<void> {
  // This loads the runtime with the product's environment variables.
  await getRuntimeVersion();
  const { InferenceSession } = await import('onnxruntime-node');
  Object.assign(InferenceSession, { create: wrap(InferenceSession.create.bind(InferenceSession)) });
}

/** @returns an array that receives a record for each run of this thread's later sessions */
export async function recordRuns(): Promise<RunRecord[]> {
  const records: RunRecord[] = [];
  await wrapSessionFactory((create) => async (model, options) => {
    const session = await create(model, options);
    const run = session.run.bind(session);
    const recordRun = async (feeds: Record<string, Tensor>) => {
      const start = performance.now();
      const outputs = await run(feeds);
      const seconds = (performance.now() - start) / 1000;
      const arrays = [...Object.values(feeds), ...Object.values(outputs)].map(({ data }) => data as ArrayBufferView);
      const byteCount = arrays.reduce((total, { byteLength }) => total + byteLength, 0);
      records.push({ inputNames: Object.keys(feeds), byteCount, seconds });
      return outputs;
    };
    return Object.assign(session, { run: recordRun });
  });
  return records;
}

/** Makes equal graphs share one session, which is never released. Loading or training the same model again then compiles nothing. */
export function shareSessions(): Promise<void> {
  const sessions = new Map<string, Promise<InferenceSession>>();
  const disableRelease = (session: InferenceSession) => Object.assign(session, { release: () => Promise.resolve() });
  return wrapSessionFactory((create) => (model, options) => {
    const key = createHash('sha256').update(model).update(JSON.stringify(options)).digest('hex');
    if (!sessions.has(key)) sessions.set(key, create(model, options).then(disableRelease));
    return sessions.get(key) as Promise<InferenceSession>;
  });
}
