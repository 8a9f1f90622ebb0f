import { fork, type ChildProcess } from 'node:child_process';
import { CorefError } from '@coref/core';
import type { ModelOptions } from '../model/model-options.js';
import type { Backend, Job } from '../scheduling/backend.js';
import type { Resolution, ResolvedCluster } from '../types.js';
import { getWorkerPath } from '../worker-path.js';
import { deserializeError, type WorkerModelOptions, type WorkerReply, type WorkerRequest } from './protocol.js';

interface PendingJob {
  job: Job;
  /** The chunks received so far. */
  clusters: ResolvedCluster[];
  resolve(resolution: Resolution): void;
  reject(error: unknown): void;
}

/**
 * Runs jobs in a child process, so that a native crash or an out-of-memory error does not end the caller. The process
 * starts with the first job, and keeps the caller's event loop alive only while a job is pending.
 */
export class WorkerBackend implements Backend {
  concurrency = 1;
  /** The pending jobs by id, oldest first. */
  readonly #pendingJobs = new Map<number, PendingJob>();
  #nextId = 0;
  #worker?: ChildProcess;

  constructor(
    private readonly modelOptions: WorkerModelOptions,
    private readonly onDownload: ModelOptions['onDownload'],
  ) {}

  get pid(): number | undefined {
    return this.#worker?.pid;
  }

  async runJob(job: Job, signal: AbortSignal): Promise<Resolution> {
    const id = this.#nextId++;
    this.#worker ??= this.#startWorker();
    const abortJob = () => {
      this.#sendRequest({ type: 'abort', id });
      this.#removeJob(id)?.reject(signal.reason);
    };
    signal.addEventListener('abort', abortJob);
    try {
      return await new Promise((resolve, reject) => {
        this.#sendRequest({ type: 'run', id, job });
        this.#pendingJobs.set(id, { job, clusters: [], resolve, reject });
        this.#updateRef();
      });
    } finally {
      signal.removeEventListener('abort', abortJob);
    }
  }

  close(): void {
    this.#worker?.kill('SIGKILL');
    this.#worker = undefined;
    this.concurrency = 1;
  }

  #startWorker(): ChildProcess {
    // The parent's flags, such as --eval or --inspect, do not apply to the worker.
    const worker = fork(getWorkerPath(), {
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    const handleExit = (reason: string) => worker === this.#worker && this.#recoverFromCrash(reason);
    worker
      .on('message', (reply: WorkerReply) => worker === this.#worker && this.#handleReply(reply))
      .on('error', (error) => handleExit(error.message))
      .on('exit', (code, signal) => handleExit(signal ?? `exit status ${code}`));
    this.#sendRequest({ type: 'configure', modelOptions: this.modelOptions }, worker);
    return worker;
  }

  /** Rejects the oldest job, to prevent a crash loop, and sends the other jobs to a new worker. */
  #recoverFromCrash(reason: string): void {
    this.close();
    const [oldestId] = this.#pendingJobs.keys();
    const message = `The resolver's worker stopped (${reason}). The next call starts a new one.`;
    this.#removeJob(oldestId)?.reject(new CorefError(message, { code: 'ERR_COREF_WORKER_EXITED' }));
    for (const [id, pendingJob] of this.#pendingJobs) {
      try {
        this.#worker ??= this.#startWorker();
        pendingJob.clusters = [];
        this.#sendRequest({ type: 'run', id, job: pendingJob.job });
      } catch (error) {
        this.#removeJob(id)?.reject(error);
      }
    }
  }

  #handleReply(reply: WorkerReply): void {
    switch (reply.type) {
      case 'download':
        return this.onDownload?.(reply.progress);
      case 'loaded':
        this.concurrency = reply.concurrency;
        return;
      case 'clusters':
        this.#pendingJobs.get(reply.id)?.clusters.push(...JSON.parse(reply.json));
        return;
      case 'error':
        return this.#removeJob(reply.id)?.reject(deserializeError(reply.error));
      case 'result': {
        const pendingJob = this.#removeJob(reply.id);
        return pendingJob?.resolve({ ...reply.result, clusters: pendingJob.clusters });
      }
    }
  }

  #removeJob(id: number): PendingJob | undefined {
    const pendingJob = this.#pendingJobs.get(id);
    this.#pendingJobs.delete(id);
    this.#updateRef();
    return pendingJob;
  }

  #sendRequest(request: WorkerRequest, worker = this.#worker): void {
    // Sending fails only if the worker has ended, which the `exit` listener handles.
    if (worker?.connected) worker.send(request, () => undefined);
  }

  #updateRef(): void {
    const method = this.#pendingJobs.size > 0 ? 'ref' : 'unref';
    this.#worker?.[method]();
    this.#worker?.channel?.[method]();
  }
}
