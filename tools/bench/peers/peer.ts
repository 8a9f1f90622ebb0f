import { spawn } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import type { Document } from '@coref/core';
import type { Tuning } from '@coref/encoder/internal';

export const THREADS = Math.min(availableParallelism(), 8);

export interface PeerOptions {
  /** If set, training steps with this tuning method are timed instead of inference. */
  tuning?: Tuning;
  threads?: number;
  /** For F-coref: the language of its word splitter, and whether it gets all texts in one call. */
  lang?: string;
  batched?: boolean;
  /** For the paper's model with a batched encoder: whether its tokenization is excluded from the time. */
  tokenized?: boolean;
}

/** Starts a Python script in this directory, which loads its model once and then times each request. */
export function startPeer(python: string, script: string, ...args: string[]) {
  const child = spawn(python, [fileURLToPath(new URL(script, import.meta.url)), ...args], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const responses = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    /** @param getSpanCount The number of spans that a peer with untrained heads keeps after pruning. */
    async measureSeconds(
      documents: Document[],
      getSpanCount: (document: Document) => number,
      options: PeerOptions = {},
    ): Promise<number> {
      const records = documents.map((document) => ({
        text: document.text,
        sentences: document.sentences.map(({ start, end }) => document.words.slice(start, end).map(({ text }) => text)),
        clusters: document.clusters.map(({ mentions }) => mentions.map(({ start, end }) => [start, end])),
        keep: getSpanCount(document),
      }));
      child.stdin.write(`${JSON.stringify({ documents: records, threads: THREADS, ...options })}\n`);
      const { value } = await responses.next();
      if (value === undefined) throw new Error(`The Python peer ${script} exited without a response`);
      return Number(value);
    },
    stop: () => child.stdin.end(),
  };
}
