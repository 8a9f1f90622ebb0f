import { setTimeout as sleep } from 'node:timers/promises';
import { ModelError } from '@coref/core';
import pRetry from 'p-retry';
import { isCommit } from './cache.js';
import { RetryableStatusError, UnreachableError } from './errors.js';
import { IdleTimeout } from './idle-timeout.js';
import type { HubSettings } from './environment.js';
import type { RemoteFile } from './types.js';

const MAX_REDIRECTS = 10;
const RETRY_COUNT = 4;
const FIRST_BACKOFF_MS = 250;
/** The hub's rate limits have a window of five minutes. */
const MAX_RETRY_AFTER_MS = 600_000;

interface FileRequest {
  method: 'HEAD' | 'GET';
  revision: string;
  name: string;
  timeout: IdleTimeout;
  range?: string;
}

/** Requests for the files of one repository. It uses only `/resolve/`, which every mirror of the hub serves. */
export class HubClient {
  constructor(
    private readonly repository: string,
    private readonly settings: HubSettings,
    private readonly send: typeof fetch = fetch,
  ) {
    if (!/^https?:\/\//i.test(settings.endpoint) || !URL.canParse(settings.endpoint)) {
      throw new ModelError(`HF_ENDPOINT: expected an http or https URL; received "${settings.endpoint}"`);
    }
  }

  /** Returns a file's commit, checksum and size, or undefined if the repository has no such file. */
  async fetchMetadata(revision: string, name: string): Promise<RemoteFile | undefined> {
    const timeout = new IdleTimeout(this.settings.metadataTimeoutSeconds, 'HF_HUB_ETAG_TIMEOUT');
    const hops = await this.#requestWithRetries({ method: 'HEAD', revision, name, timeout });
    const last = hops[hops.length - 1];
    const code = last.headers.get('x-error-code') ?? 'EntryNotFound';
    if (last.status === 404 && code === 'EntryNotFound') return undefined;
    if (last.status >= 400) throw this.#createHttpError(last, revision, name);

    const findHeader = (key: string) => hops.map((hop) => hop.headers.get(key)).find(Boolean);
    const commit = findHeader('x-repo-commit') ?? revision;
    const checksum = (findHeader('x-linked-etag') ?? last.headers.get('etag') ?? '').replace(/^W\/|"/g, '');
    const size = Number(findHeader('x-linked-size') ?? last.headers.get('content-length') ?? NaN);
    if (!isCommit(commit) || !/^([0-9a-f]{40}|[0-9a-f]{64})$/.test(checksum) || !Number.isSafeInteger(size)) {
      throw new UnreachableError(
        `${this.#host} returned no commit, checksum and size for ${name} of ${this.repository}. ` +
          'Check HF_ENDPOINT and any proxy or captive portal.',
      );
    }
    return { name, commit, checksum, size };
  }

  /** Requests a file's bytes from `offset`. The response starts at offset 0 unless `isResumed`. */
  async openStream(
    { commit, name }: RemoteFile,
    offset: number,
  ): Promise<{ isResumed: boolean; chunks: AsyncIterable<Uint8Array> }> {
    const timeout = new IdleTimeout(this.settings.downloadTimeoutSeconds, 'HF_HUB_DOWNLOAD_TIMEOUT');
    const range = offset > 0 ? `bytes=${offset}-` : undefined;
    const hops = await this.#requestWithRetries({ method: 'GET', revision: commit, name, timeout, range });
    const last = hops[hops.length - 1];
    if (last.ok) return { isResumed: last.status === 206, chunks: readChunks(last, timeout) };
    await last.body?.cancel();
    throw this.#createHttpError(last, commit, name);
  }

  /** Retries HTTP 429 and 5xx with exponential backoff, after the delay that `Retry-After` specifies. */
  #requestWithRetries(request: FileRequest): Promise<Response[]> {
    const attemptRequest = async (): Promise<Response[]> => {
      const hops = await this.#sendRequest(request);
      const last = hops[hops.length - 1];
      if (!isRetryableStatus(last.status)) return hops;
      await last.body?.cancel();
      throw this.#createHttpError(last, request.revision, request.name);
    };
    return pRetry(attemptRequest, {
      retries: RETRY_COUNT,
      minTimeout: FIRST_BACKOFF_MS,
      async shouldRetry({ error, retriesLeft }) {
        if (!(error instanceof RetryableStatusError) || error.retryAfterMs > MAX_RETRY_AFTER_MS) return false;
        if (retriesLeft > 0) await sleep(error.retryAfterMs);
        return true;
      },
    });
  }

  get #host(): string {
    return new URL(this.settings.endpoint).host;
  }

  /** Follows redirects manually, to send the token only to the hub's origin and to read each response's headers. */
  async #sendRequest({ method, revision, name, timeout, range }: FileRequest): Promise<Response[]> {
    const { endpoint, token } = this.settings;
    const path = [revision, ...name.split('/')].map(encodeURIComponent).join('/');
    let url = new URL(`${endpoint}/${this.repository}/resolve/${path}`);
    const hubOrigin = url.origin;
    const hops: Response[] = [];
    while (hops.length <= MAX_REDIRECTS) {
      const credentials = token && url.origin === hubOrigin ? { authorization: `Bearer ${token}` } : undefined;
      const headers = { 'accept-encoding': 'identity', ...(range && { range }), ...credentials };
      const { send } = this;
      const response = await timeout
        .waitFor(send(url, { method, headers, redirect: 'manual', signal: timeout.signal }))
        .catch((cause: unknown) => {
          throw new UnreachableError(
            `Cannot reach ${url.host} for ${name} of ${this.repository} (${getErrorReason(cause)}).`,
            {
              cause,
            },
          );
        });
      hops.push(response);
      const location = response.status >= 300 && response.status < 400 && response.headers.get('location');
      // With `x-linked-size`, the redirect already has all the metadata of an LFS file.
      if (!location || (method === 'HEAD' && response.headers.has('x-linked-size'))) return hops;
      await response.body?.cancel();
      url = new URL(location, url);
    }
    throw new UnreachableError(`${this.#host} exceeded ${MAX_REDIRECTS} redirects for ${name} of ${this.repository}.`);
  }

  #createHttpError({ status, headers }: Response, revision: string, name: string): ModelError {
    const { repository } = this;
    if (headers.get('x-error-code') === 'RevisionNotFound') {
      return new ModelError(`${repository} has no revision ${revision} at ${this.#host}.`);
    }
    const serverMessage = headers.get('x-error-message');
    const serverReason = serverMessage ? ` Server message: ${serverMessage}` : '';
    const advice = this.settings.token ? 'check that HF_TOKEN may read it' : 'set HF_TOKEN';
    if (headers.get('x-error-code') === 'GatedRepo') {
      return new ModelError(
        `${repository} is gated (HTTP ${status} for ${name}). Request access at ${this.#host}, and ${advice}.${serverReason}`,
      );
    }
    if ([401, 403, 404].includes(status)) {
      return new ModelError(
        `${repository} is neither a directory nor a repository that ${this.#host} serves (HTTP ${status} for ${name}). ` +
          `Check the name; if it is private or gated, ${advice}.${serverReason}`,
      );
    }
    const retryAfterMs = parseRetryAfter(headers.get('retry-after') ?? '');
    const delay = retryAfterMs > 0 ? `in ${Math.ceil(retryAfterMs / 1000)} s` : 'later';
    const message = `${this.#host} returned HTTP ${status} for ${name} of ${repository}. Try again ${delay}.${serverReason}`;
    return isRetryableStatus(status) ? new RetryableStatusError(message, retryAfterMs) : new UnreachableError(message);
  }
}

function isRetryableStatus(status: number): boolean {
  return status === 429 || status >= 500;
}

/** Converts a number of seconds or an HTTP date to a delay in milliseconds; anything else gives 0. */
function parseRetryAfter(value: string): number {
  const delayMs = /^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return delayMs > 0 ? delayMs : 0;
}

/** Throws `UnreachableError` for network errors, to distinguish them from file system errors. */
async function* readChunks({ body }: Response, timeout: IdleTimeout): AsyncGenerator<Uint8Array> {
  if (!body) return;
  const reader = body.getReader();
  try {
    for (let next; !(next = await timeout.waitFor(reader.read())).done;) yield next.value;
  } catch (cause) {
    throw new UnreachableError(`The connection failed while reading the response body (${getErrorReason(cause)}).`, {
      cause,
    });
  } finally {
    await reader.cancel().catch(() => undefined);
  }
}

/** Returns the root `cause` of a `fetch` error, with any bearer token redacted. */
function getErrorReason(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if (error.cause) return getErrorReason(error.cause);
  return (error as NodeJS.ErrnoException).code ?? error.message.replace(/Bearer [^]*/, 'Bearer …');
}
