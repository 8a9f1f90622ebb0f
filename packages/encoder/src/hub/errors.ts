import { ModelError } from '@coref/core';

/** A network or server error, which may be transient. */
export class UnreachableError extends ModelError {}

/** HTTP 429 or 5xx. */
export class RetryableStatusError extends UnreachableError {
  constructor(
    message: string,
    /** The delay from the `Retry-After` header; 0 without one. */
    readonly retryAfterMs: number,
  ) {
    super(message);
  }
}

/** The repository or directory has no file named `fileName`. */
export class MissingFileError extends ModelError {
  constructor(
    message: string,
    readonly fileName: string,
  ) {
    super(message);
  }
}
