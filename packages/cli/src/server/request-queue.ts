import { once } from 'node:events';
import { createAbortScope } from '@coref/resolver/internal';
import type { Response } from 'express';
import { HttpError } from './http-error.js';

/** The limit on the total size of pending requests, as a multiple of the maximum body size. */
const MAX_QUEUED_BODIES = 64;

export interface QueueLimits {
  maxBodyBytes: number;
  /** The maximum number of pending documents. */
  maxQueue: number;
}

/** Admission control: counts the requests that are accepted and not yet answered, and bounds their size. */
export class RequestQueue {
  #documentCount = 0;
  #byteCount = 0;
  readonly #completions = new Set<Promise<unknown>>();
  #isDraining = false;

  constructor(private readonly limits: QueueLimits) {}

  get documentCount(): number {
    return this.#documentCount;
  }

  /** @throws HttpError 503 after `waitUntilEmpty` has been called. */
  assertAccepting(): void {
    if (this.#isDraining) throw new HttpError(503, 'The server is shutting down');
  }

  /**
   * Counts a request until its response is sent or its client disconnects.
   * @returns A signal that aborts when the response is sent or the client disconnects.
   * @throws HttpError 413 if the request exceeds the queue's capacity, and 503 if the queue is full.
   */
  admitRequest(response: Response, documentCount: number, byteCount: number): AbortSignal {
    const { maxQueue, maxBodyBytes } = this.limits;
    this.assertAccepting();
    if (documentCount > maxQueue) {
      throw new HttpError(413, `The request has ${documentCount} documents, and --max-queue is ${maxQueue}; split it`);
    }
    if (
      this.#documentCount + documentCount > maxQueue ||
      this.#byteCount + byteCount > MAX_QUEUED_BODIES * maxBodyBytes
    ) {
      throw new HttpError(
        503,
        `The queue is full, with ${this.#documentCount} documents of ${this.#byteCount} bytes; retry later`,
      );
    }
    const { signal, abort } = createAbortScope();
    const completion = once(signal, 'abort');
    this.#documentCount += documentCount;
    this.#byteCount += byteCount;
    this.#completions.add(completion);
    const { socket } = response.req;
    const releaseRequest = () => {
      if (!this.#completions.delete(completion)) return;
      socket.off('close', releaseRequest);
      this.#documentCount -= documentCount;
      this.#byteCount -= byteCount;
      abort();
    };
    response.once('close', releaseRequest);
    // A pipelined response has no socket until its predecessors are sent, so it does not emit `close` on a disconnect.
    socket.setMaxListeners(0).once('close', releaseRequest);
    if (socket.destroyed) releaseRequest();
    return signal;
  }

  /** Rejects further requests, and fulfills when every admitted request is complete. */
  async waitUntilEmpty(): Promise<void> {
    this.#isDraining = true;
    await Promise.all(this.#completions);
  }
}
