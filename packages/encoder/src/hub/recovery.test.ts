import { readdirSync, readFileSync, realpathSync, rmSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import type { OutgoingHttpHeaders } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { useMockHub } from '#testing/hub/use-mock-hub';
import { downloadSnapshot } from './index.js';
import type { SnapshotOptions } from './index.js';
import { sendContent, sha256 } from '#testing/hub/mock-hub';

vi.mock('node:timers/promises', () => ({ setTimeout: vi.fn(() => Promise.resolve()) }));

const FILES = { 'config.json': Buffer.from('{"layers":2}'), 'model.safetensors': Buffer.alloc(2 ** 22, 'seven b') };
const NAMES = Object.keys(FILES) as (keyof typeof FILES)[];
const HASHES = Object.fromEntries(NAMES.map((name) => [name, sha256(FILES[name])]));
const context = useMockHub(() => ({ ...FILES }));
const downloadFiles = (options?: SnapshotOptions) => downloadSnapshot('acme/tiny', { required: NAMES }, options);

function failRequests(method: string, count: number, status: number, headers: OutgoingHttpHeaders = {}): void {
  let remaining = count;
  context.hub.intercept = (request, response) =>
    request.method === method && remaining-- > 0 && Boolean(response.writeHead(status, headers).end());
}

describe('a corrupt cached file', () => {
  it('is downloaded again, with or without expected hashes', async () => {
    const { directory } = await downloadFiles();
    const corruptions = fc.record({ name: fc.constantFrom(...NAMES), offset: fc.nat(11), isTruncated: fc.boolean() });
    let seconds = 0;
    const property = fc.asyncProperty(corruptions, fc.boolean(), async ({ name, offset, isTruncated }, hasHashes) => {
      const path = join(directory, name);
      if (isTruncated) truncateSync(path, offset);
      else writeFileSync(path, Buffer.from(FILES[name]).fill(0, offset, offset + 1));
      // A file system's clock may not have advanced since the download.
      utimesSync(path, ++seconds, seconds);
      expect((await downloadFiles({ hashes: hasHashes ? HASHES : undefined })).hashes).toEqual(HASHES);
      expect(sha256(readFileSync(path))).toBe(HASHES[name]);
    });
    await fc.assert(property, { seed: 14, numRuns: 10 });
  });

  it('whose size and time are unchanged is found by verify', async () => {
    const path = join((await downloadFiles()).directory, 'model.safetensors');
    utimesSync(path, 1, 1);
    await downloadFiles();
    writeFileSync(path, Buffer.alloc(2 ** 22));
    utimesSync(path, 1, 1);
    await downloadFiles({ verify: true });
    expect(sha256(readFileSync(path))).toBe(HASHES['model.safetensors']);
  });

  it('that is a copy and not a link is replaced', async () => {
    const path = join((await downloadFiles()).directory, 'config.json');
    rmSync(path);
    writeFileSync(path, '{');
    expect((await downloadFiles({ hashes: HASHES })).hashes).toEqual(HASHES);
  });

  it('is an error when offline', async () => {
    truncateSync(realpathSync(join((await downloadFiles()).directory, 'model.safetensors')), 100);
    vi.stubEnv('HF_HUB_OFFLINE', '1');
    await expect(downloadFiles()).rejects.toThrow(/model.safetensors of acme\/tiny is corrupt.*HF_HUB_OFFLINE/);
  });

  it('of recorded hashes is rebuilt', async () => {
    await downloadFiles();
    const directory = join(context.home, 'assets/coref/hashes');
    const path = join(directory, readdirSync(directory)[0]);
    writeFileSync(path, readFileSync(path).fill('a', 0, 64));
    expect((await downloadFiles()).hashes).toEqual(HASHES);
  });
});

describe('the client', () => {
  it.each([
    ['HEAD', 429],
    ['GET', 503],
  ])('retries %s after HTTP %i, as Retry-After asks', async (method, status) => {
    vi.mocked(sleep).mockClear();
    failRequests(method, 1, status, { 'retry-after': '7' });
    expect((await downloadFiles()).hashes).toEqual(HASHES);
    expect(sleep).toHaveBeenCalledWith(7000);
  });

  it('fails immediately if Retry-After is a date in the distant future', async () => {
    failRequests('HEAD', Infinity, 429, { 'retry-after': new Date(Date.now() + 3_700_000).toUTCString() });
    await expect(downloadFiles()).rejects.toThrow(/HTTP 429 .* Try again in 3\d{3} s/);
    expect(context.hub.requests).toHaveLength(1);
  });

  it("includes the server's message for a gated repository, and does not retry", async () => {
    failRequests('HEAD', Infinity, 403, { 'x-error-code': 'GatedRepo', 'x-error-message': 'Awaiting review.' });
    await expect(downloadFiles()).rejects.toThrow(/acme\/tiny is gated .* Awaiting review\./);
    expect(context.hub.requests).toHaveLength(1);
  });

  it('times out if the server does not respond', async () => {
    vi.stubEnv('HF_HUB_ETAG_TIMEOUT', '0.05');
    context.hub.intercept = () => true;
    await expect(downloadFiles()).rejects.toThrow('timed out after 0.05 s; HF_HUB_ETAG_TIMEOUT');
  });

  it('resumes a download that stalls', async () => {
    vi.stubEnv('HF_HUB_DOWNLOAD_TIMEOUT', '0.5');
    context.hub.deliver = (response, content, offset) =>
      offset > 0 ? sendContent(response, content, offset) : void response.write(content.subarray(0, 1000));
    expect((await downloadFiles()).hashes).toEqual(HASHES);
  });

  it('rejects an invalid timeout', async () => {
    vi.stubEnv('HF_HUB_DOWNLOAD_TIMEOUT', 'long');
    await expect(downloadFiles()).rejects.toThrow('HF_HUB_DOWNLOAD_TIMEOUT: expected a positive number');
  });
});
