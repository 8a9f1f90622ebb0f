/** The entry point of the child process in which a `Resolver` runs its model. */
import { loadScorer } from './model/load-scorer.js';
import { createLocalBackend, type Job } from './scheduling/backend.js';
import { serializeError, type WorkerModelOptions, type WorkerReply, type WorkerRequest } from './worker/protocol.js';

const CLUSTERS_PER_MESSAGE = 200;

let modelOptions: WorkerModelOptions = {};
const controllersById = new Map<number, AbortController>();

const backend = createLocalBackend(async () => {
  const scorer = await loadScorer({
    ...modelOptions,
    onDownload: (progress) => void sendReply({ type: 'download', progress }),
  });
  await sendReply({ type: 'loaded', concurrency: scorer.concurrency ?? 1 });
  return scorer;
});

function sendReply(reply: WorkerReply): Promise<unknown> {
  return new Promise((resolve) => process.send?.(reply, resolve));
}

async function runJob(id: number, job: Job): Promise<void> {
  const controller = new AbortController();
  controllersById.set(id, controller);
  try {
    const { clusters, ...result } = await backend.runJob(job, controller.signal);
    for (let start = 0; start < clusters.length; start += CLUSTERS_PER_MESSAGE) {
      const json = JSON.stringify(clusters.slice(start, start + CLUSTERS_PER_MESSAGE));
      await sendReply({ type: 'clusters', id, json });
    }
    await sendReply({ type: 'result', id, result });
  } catch (error) {
    await sendReply({ type: 'error', id, error: serializeError(error) });
  } finally {
    controllersById.delete(id);
  }
}

process.on('message', (request: WorkerRequest) => {
  if (request.type === 'configure') modelOptions = request.modelOptions;
  else if (request.type === 'run') void runJob(request.id, request.job);
  else controllersById.get(request.id)?.abort();
});
process.on('disconnect', () => process.exit());
// A terminal or a service manager signals the whole process group. The parent decides whether to finish its jobs first.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => undefined);
