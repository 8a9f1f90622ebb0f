import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { ModelError } from '@coref/core';

/** A longer delay overflows `setTimeout`, which then fires immediately. */
const MAX_TIMEOUT_SECONDS = 2_000_000;

export interface HubSettings {
  cache: string;
  /** The directory for derived files, such as compiled graphs. */
  assets: string;
  endpoint: string;
  token?: string;
  offline: boolean;
  /** The timeout for the response to a HEAD request. */
  metadataTimeoutSeconds: number;
  /** The timeout for a download's response, and then for each chunk. */
  downloadTimeoutSeconds: number;
}

/** The environment variables of Python's `huggingface_hub`, with its default paths. */
export function readHubSettings(): HubSettings {
  const { env } = process;
  const home = env.HF_HOME || join(env.XDG_CACHE_HOME || '~/.cache', 'huggingface');
  return {
    cache: resolveHomePath(env.HF_HUB_CACHE || env.HUGGINGFACE_HUB_CACHE || join(home, 'hub')),
    assets: resolveHomePath(env.HF_ASSETS_CACHE || join(home, 'assets')),
    endpoint: (env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, ''),
    token: env.HF_TOKEN?.trim() || undefined,
    offline: /^(1|on|yes|true)$/i.test(env.HF_HUB_OFFLINE ?? ''),
    metadataTimeoutSeconds: readTimeout('HF_HUB_ETAG_TIMEOUT', 30),
    downloadTimeoutSeconds: readTimeout('HF_HUB_DOWNLOAD_TIMEOUT', 60),
  };
}

function readTimeout(variable: string, defaultSeconds: number): number {
  const seconds = Number(process.env[variable] || defaultSeconds);
  if (seconds > 0) return Math.min(seconds, MAX_TIMEOUT_SECONDS);
  throw new ModelError(`${variable}: expected a positive number of seconds, got "${process.env[variable]}"`);
}

function resolveHomePath(path: string): string {
  return resolve(path.replace(/^~(?=$|[\\/])/, homedir));
}
