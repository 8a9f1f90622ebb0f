export interface CorefErrorOptions {
  /** Overrides the class's default `code` with a more specific one, such as `ERR_COREF_FILE_NOT_FOUND`. */
  code?: string;
  cause?: unknown;
}

/** The base class of failures that the user can act on. Its message is complete without a stack trace. */
export class CorefError extends Error {
  override name = 'CorefError';
  /** A stable identifier of the failure, for programs to branch on. Default: `ERR_COREF`. */
  readonly code: string;

  constructor(message?: string, { code = 'ERR_COREF', ...options }: CorefErrorOptions = {}) {
    super(message, options);
    this.code = code;
  }
}

/** An invalid argument or input file, with the source location if it is known. Default code: `ERR_COREF_INPUT`. */
export class InputError extends CorefError {
  override name = 'InputError';
  readonly file?: string;
  readonly line?: number;

  /** @param reason The message without the location. */
  constructor(
    readonly reason: string,
    { file, line, code = 'ERR_COREF_INPUT', cause }: CorefErrorOptions & { file?: string; line?: number } = {},
  ) {
    const location = [file, line].filter((part) => part !== undefined).join(':');
    super(location ? `${location}: ${reason}` : reason, { code, cause });
    this.file = file;
    this.line = line;
  }
}

/** A model or encoder whose files are missing, corrupt or unsupported. Default code: `ERR_COREF_MODEL`. */
export class ModelError extends CorefError {
  override name = 'ModelError';

  constructor(message?: string, { code = 'ERR_COREF_MODEL', ...options }: CorefErrorOptions = {}) {
    super(message, { code, ...options });
  }
}

/** A requested device that is unavailable. Default code: `ERR_COREF_DEVICE`. */
export class DeviceError extends CorefError {
  override name = 'DeviceError';

  constructor(message?: string, { code = 'ERR_COREF_DEVICE', ...options }: CorefErrorOptions = {}) {
    super(message, { code, ...options });
  }
}
