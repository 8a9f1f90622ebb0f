/** The messages between a `WorkerBackend` and its worker process. */
import { CorefError, DeviceError, InputError, ModelError } from '@coref/core';
import type { DownloadProgress, ModelOptions } from '../model/model-options.js';
import type { Job } from '../scheduling/backend.js';
import type { Resolution } from '../types.js';

export type WorkerModelOptions = Omit<ModelOptions, 'onDownload' | 'fetch'>;

export type WorkerRequest =
  /** The first message to a worker. */
  | { type: 'configure'; modelOptions: WorkerModelOptions }
  | { type: 'run'; id: number; job: Job }
  | { type: 'abort'; id: number };

export type WorkerReply =
  | { type: 'download'; progress: DownloadProgress }
  | { type: 'loaded'; concurrency: number }
  /** A chunk of a result's clusters. One large message would block the receiver's event loop while it is parsed. */
  | { type: 'clusters'; id: number; json: string }
  | { type: 'result'; id: number; result: Omit<Resolution, 'clusters'> }
  | { type: 'error'; id: number; error: SerializedError };

interface SerializedError {
  name: string;
  message: string;
  stack?: string;
  code?: string;
}

/** Subclasses come before `CorefError`. */
const ERROR_CLASSES = { DeviceError, InputError, ModelError, CorefError };

/** Serializes an error with its `code` and its nearest public class, both of which structured cloning drops. */
export function serializeError(error: unknown): SerializedError {
  const { message, stack, code } = (error instanceof Error ? error : new Error(String(error))) as NodeJS.ErrnoException;
  const [name] = Object.entries(ERROR_CLASSES).find(([, ErrorClass]) => error instanceof ErrorClass) ?? ['Error'];
  return { name, message, stack, ...(code !== undefined && { code }) };
}

export function deserializeError({ name, message, ...properties }: SerializedError): Error {
  const ErrorClass = name in ERROR_CLASSES ? ERROR_CLASSES[name as keyof typeof ERROR_CLASSES] : Error;
  return Object.assign(new ErrorClass(message), properties);
}
