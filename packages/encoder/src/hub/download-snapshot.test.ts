import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { ModelError } from '@coref/core';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { downloadSnapshot } from './index.js';
import { COMMIT, sendContent, sha256 } from '#testing/hub/mock-hub';
import { useMockHub } from '#testing/hub/use-mock-hub';

vi.mock('node:fs', async (original) => {
  const real = await original();
  return { ...real, createReadStream: vi.fn(real.createReadStream) };
});

const CONFIG = Buffer.from('{"layers":2}');
const WEIGHTS = Buffer.alloc(5 * 2 ** 20, 'seven b');
const HASHES = { 'config.json': sha256(CONFIG), 'model.safetensors': sha256(WEIGHTS) };
const SELECTION = { required: ['config.json', 'model.safetensors'], optional: ['vocab.txt'] };

let hub, home, repository;
const context = useMockHub(() => ({ 'config.json': CONFIG, 'model.safetensors': WEIGHTS }));
beforeEach(() => {
  ({ hub, home } = context);
  repository = join(home, 'hub', 'models--acme--tiny');
  vi.stubEnv('HF_ENDPOINT', `${hub.url}/`);
});

const downloadTiny = (options) => downloadSnapshot('acme/tiny', SELECTION, options);
const getRequestedRanges = () => hub.requests.filter(({ server }) => server === 'storage').map(({ range }) => range);
const hashWeights = ({ directory }) => sha256(fs.readFileSync(join(directory, 'model.safetensors')));
const getPartialPath = () => join(repository, 'blobs', `${sha256(WEIGHTS)}.coref.incomplete`);
const getReadPaths = () =>
  fs.createReadStream.mock.calls.filter(([path]) => !path.endsWith('.json')).map(([path]) => path);
const createFailingFetch = () =>
  vi.fn(() => Promise.reject(new TypeError('fetch failed', { cause: new Error('offline') })));

async function getErrorMessage(promise) {
  const error = await promise.catch((error) => error);
  expect(error).toBeInstanceOf(ModelError);
  return error.message;
}

function writePartialFile(content) {
  fs.mkdirSync(join(repository, 'blobs'), { recursive: true });
  fs.writeFileSync(getPartialPath(), content);
}

describe('the cache', () => {
  test('has the layout of huggingface_hub', async () => {
    const progress = [];
    const found = await downloadTiny({ onDownload: (event) => progress.push(event) });
    expect(found).toEqual({ directory: join(repository, 'snapshots', COMMIT), revision: COMMIT, hashes: HASHES });
    expect(fs.readlinkSync(join(found.directory, 'model.safetensors'))).toBe(join('../../blobs', sha256(WEIGHTS)));
    expect(fs.readFileSync(join(repository, 'refs/main'), 'utf8')).toBe(COMMIT);
    expect(fs.readdirSync(join(repository, '.no_exist', COMMIT))).toEqual(['vocab.txt']);
    expect(progress.at(0)).toEqual({ file: 'config.json', done: 0, total: CONFIG.length });
    expect(progress.at(-1)).toEqual({ file: 'model.safetensors', done: WEIGHTS.length, total: WEIGHTS.length });
  });

  test('is located at HF_HUB_CACHE', async () => {
    vi.stubEnv('HF_HUB_CACHE', join(home, 'other'));
    expect((await downloadTiny()).directory).toBe(join(home, 'other/models--acme--tiny/snapshots', COMMIT));
  });

  test('serves a warm start without a request or a read of the weights', async () => {
    const first = await downloadTiny();
    fs.createReadStream.mockClear();
    const fetch = createFailingFetch();
    for (const revision of [undefined, 'main', COMMIT]) expect(await downloadTiny({ revision, fetch })).toEqual(first);
    expect(fetch).not.toHaveBeenCalled();
    expect(getReadPaths().filter((path) => path.endsWith(sha256(WEIGHTS)))).toEqual([]);
  });

  test('is used when it has no record of an optional file', async () => {
    const first = await downloadSnapshot('acme/tiny', { required: SELECTION.required });
    const fetch = createFailingFetch();
    expect(await downloadTiny({ fetch, hashes: HASHES })).toEqual(first);
    expect(fetch).not.toHaveBeenCalled();
    expect(await downloadTiny({ fetch })).toEqual(first);
    hub.intercept = (_, response) => response.writeHead(403).end();
    expect(await downloadTiny()).toEqual(first);
  });

  test('serves a commit-pinned download to an offline request without a revision', async () => {
    const first = await downloadTiny({ revision: COMMIT });
    expect(await downloadTiny({ fetch: createFailingFetch() })).toEqual(first);
    vi.stubEnv('HF_HUB_OFFLINE', 'true');
    expect(await downloadTiny()).toEqual(first);
    expect(await getErrorMessage(downloadTiny({ revision: 'v2' }))).toMatch(/HF_HUB_OFFLINE is set/);
  });

  test('adds an optional file that exists', async () => {
    await downloadSnapshot('acme/tiny', { required: SELECTION.required });
    hub.files['vocab.txt'] = Buffer.from('[UNK]\n');
    expect((await downloadTiny()).hashes).toEqual({ ...HASHES, 'vocab.txt': sha256('[UNK]\n') });
    expect(getRequestedRanges()).toHaveLength(1);
  });

  test('supports empty files and subdirectories', async () => {
    hub.files['a/empty.txt'] = Buffer.alloc(0);
    expect((await downloadSnapshot('acme/tiny', { required: ['a/empty.txt'] })).hashes).toEqual({
      'a/empty.txt': sha256(''),
    });
  });

  test('downloads a file once for two concurrent processes', async () => {
    // The child holds the lock mid-download until this process has fetched the metadata of every file.
    const started = new Promise((resolve) => {
      hub.deliver = (response, content) => response.write(content.subarray(0, 1000), () => resolve(response));
    });
    const entry = JSON.stringify(new URL('index.ts', import.meta.url).href);
    const script = `import(${entry}).then((hub) => hub.downloadSnapshot('acme/tiny', ${JSON.stringify(SELECTION)}))`;
    const child = spawn(process.execPath, ['--import', 'tsx', '-e', script], { stdio: 'inherit' });
    const exited = once(child, 'exit');
    const pendingResponse = await Promise.race([started, exited]);
    hub.intercept = ({ url }) =>
      void (url.endsWith('vocab.txt') && setTimeout(() => pendingResponse.end(WEIGHTS.subarray(1000)), 100));
    expect(hashWeights(await downloadTiny())).toBe(sha256(WEIGHTS));
    expect((await exited)[0]).toBe(0);
    expect(getRequestedRanges()).toHaveLength(1);
  });
});

describe('a download', () => {
  test('resumes after repeated connection resets', async () => {
    hub.deliver = (response, content, from) => {
      response.writeHead(from > 0 ? 206 : 200, { 'content-length': content.length - from });
      response.write(content.subarray(from, from + 2 ** 21), () => response.socket?.end());
    };
    expect(hashWeights(await downloadTiny())).toBe(sha256(WEIGHTS));
    expect(getRequestedRanges().length).toBeGreaterThan(2);
    expect(getRequestedRanges().lastIndexOf(undefined)).toBe(0);
  });

  test('that fails is not linked into the snapshot, and the next run resumes it', async () => {
    hub.deliver = (response, content, from) => sendContent(response, content.subarray(0, 1000), from);
    expect(await getErrorMessage(downloadTiny())).toMatch(/stopped at 1000 of 5242880 bytes; run again to resume/);
    expect(fs.readdirSync(join(repository, 'snapshots', COMMIT))).toEqual(['config.json']);
    Object.assign(hub, { deliver: sendContent, requests: [] });
    expect(hashWeights(await downloadTiny())).toBe(sha256(WEIGHTS));
    expect(getRequestedRanges()).toEqual(['bytes=1000-']);
  });

  test('acquires a stale lock and resumes the partial file', async () => {
    writePartialFile(WEIGHTS.subarray(0, 777));
    const lock = join(home, 'hub/.locks/models--acme--tiny', `${sha256(WEIGHTS)}.coref.lock`);
    fs.mkdirSync(lock, { recursive: true });
    fs.utimesSync(lock, 0, 0);
    expect(hashWeights(await downloadTiny())).toBe(sha256(WEIGHTS));
    expect(getRequestedRanges()).toEqual(['bytes=777-']);
  });

  test('restarts when the server ignores the range', async () => {
    writePartialFile(WEIGHTS.subarray(0, 777));
    hub.deliver = (response, content) => sendContent(response, content, 0);
    expect(hashWeights(await downloadTiny())).toBe(sha256(WEIGHTS));
    expect(getRequestedRanges()).toHaveLength(1);
  });

  test.each([777, WEIGHTS.length + 1])('restarts when the partial file has %i corrupt bytes', async (size) => {
    writePartialFile(Buffer.alloc(size));
    expect(hashWeights(await downloadTiny())).toBe(sha256(WEIGHTS));
  });

  test('with a wrong checksum is rejected and deleted', async () => {
    hub.deliver = (response, content) => sendContent(response, Buffer.alloc(content.length), 0);
    expect(await getErrorMessage(downloadTiny())).toMatch(
      /model.safetensors of acme\/tiny failed checksum verification/,
    );
    expect(fs.readdirSync(join(repository, 'blobs'))).toHaveLength(1);
  });

  test('checks small files too', async () => {
    hub.intercept = ({ method, url }, response) =>
      method === 'GET' && url.startsWith('/small') && response.end('{"layers":3}');
    expect(await getErrorMessage(downloadTiny())).toMatch(/config.json of acme\/tiny failed checksum verification/);
  });

  test('sends the token only to the hub origin', async () => {
    vi.stubEnv('HF_TOKEN', 'made-up\n');
    await downloadTiny();
    const getAuthorizationHeaders = (server) =>
      new Set(hub.requests.filter((r) => r.server === server).map((r) => r.authorization));
    expect(getAuthorizationHeaders('hub')).toEqual(new Set(['Bearer made-up']));
    expect(getAuthorizationHeaders('storage')).toEqual(new Set([undefined]));
  });
});

describe('errors', () => {
  test.each([
    ['acme/other', {}, /neither a directory nor a repository .* set HF_TOKEN/],
    ['acme/tiny', { revision: 'v2' }, /has no revision v2/],
    ['acme/tiny', { revision: '../up' }, /not a commit, branch or tag/],
    ['./missing/directory', {}, /neither a directory nor a hub repository id/],
    ['acme/tiny', { fetch: createFailingFetch() }, /Cannot reach 127.0.0.1:\d+ .*\(offline\)/],
    ['acme/tiny', { hashes: { 'vocab.txt': sha256('') } }, /has no vocab.txt/],
  ])('%s with %o', async (source, options, message) => {
    expect(await getErrorMessage(downloadSnapshot(source, SELECTION, options))).toMatch(message);
    expect(fs.readdirSync(home)).toEqual([]);
  });

  test.each([
    ['a sign-in page', (response) => response.end('<html>'), /returned no commit, checksum and size/],
    ['an outage', (response) => response.writeHead(503).end(), /HTTP 503/],
    ['a loop', (response) => response.writeHead(302, { location: '/again' }).end(), /exceeded 10 redirects/],
  ])('%s', async (_, answer, message) => {
    hub.intercept = (_, response) => answer(response);
    expect(await getErrorMessage(downloadTiny())).toMatch(message);
  });

  test('offline with nothing cached', async () => {
    vi.stubEnv('HF_HUB_OFFLINE', '1');
    expect(await getErrorMessage(downloadTiny())).toMatch(/HF_HUB_OFFLINE is set.*config.json, model.safetensors/);
    expect(hub.requests).toEqual([]);
  });

  test('a cache that cannot be written', async () => {
    fs.writeFileSync(join(home, 'hub'), '');
    expect(await getErrorMessage(downloadTiny())).toMatch(/Cannot write to the cache/);
  });

  test('a malformed token is not quoted', async () => {
    vi.stubEnv('HF_TOKEN', 'made\nup');
    expect(await getErrorMessage(downloadTiny())).not.toMatch(/made/);
  });

  test('a hash that differs from the manifest', async () => {
    expect(await getErrorMessage(downloadTiny({ hashes: { ...HASHES, 'config.json': sha256('') } }))).toMatch(
      /config.json does not match the model's manifest/,
    );
  });
});

describe('a local directory', () => {
  let directory;
  beforeEach(() => {
    fs.mkdirSync((directory = join(home, 'copy')));
    for (const [name, content] of Object.entries(hub.files)) fs.writeFileSync(join(directory, name), content);
    fs.createReadStream.mockClear();
  });

  test("has the repository's hashes, and its weights are read once until they change", async () => {
    expect(await downloadSnapshot(directory, SELECTION)).toEqual({ directory, hashes: HASHES });
    await downloadSnapshot(directory, SELECTION, { hashes: HASHES, revision: COMMIT });
    expect(getReadPaths()).toHaveLength(1);
    fs.writeFileSync(join(directory, 'model.safetensors'), Buffer.alloc(WEIGHTS.length));
    expect(await getErrorMessage(downloadSnapshot(directory, SELECTION, { hashes: HASHES }))).toMatch(
      /model.safetensors does not match/,
    );
    expect(hub.requests).toEqual([]);
  });

  test('must have the required files', async () => {
    fs.rmSync(join(directory, 'config.json'));
    expect(await getErrorMessage(downloadSnapshot(directory, SELECTION))).toBe(`${directory} has no config.json.`);
  });
});
