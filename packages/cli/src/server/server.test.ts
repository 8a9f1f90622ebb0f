import { once } from 'node:events';
import { request as createRequest } from 'node:http';
import { connect } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { Resolver, resolveWith } from '@coref/resolver';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { runCli } from '#testing/cli/run-cli';
import { createStubScorer } from '#testing/stub-scorer';
import { startServer } from './start-server.js';

const TEXT = '😀 Ada met Bram, and Ada left.';
const JSON_TYPE = { 'Content-Type': 'application/json' };
const waitFor = (assertion) => vi.waitFor(assertion, { timeout: 30_000, interval: 5 });

async function startTestServer({ concurrency = 1, defaults = {}, ...options } = {}) {
  const scorer = createStubScorer(concurrency);
  const resolver = new Resolver({ model: scorer, preserveOrder: false });
  const limits = { maxBodyBytes: 2 ** 16, maxQueue: 1000 };
  const server = await startServer({ resolver, defaults }, { host: '127.0.0.1', port: 0, ...limits, ...options });
  onTestFinished(() => (scorer.unblock(), server.stopServer()));

  /** Unlike `fetch`, this can set `Host` and `Origin`. */
  async function sendRequest(path, { body, method = 'POST', headers = JSON_TYPE, signal } = {}) {
    const request = createRequest(server.url + path, { method, headers, signal }).end(body);
    const [response] = await once(request, 'response');
    const text = await readText(response);
    const json = response.headers['content-type'].includes('json') ? JSON.parse(text) : undefined;
    return { status: response.statusCode, headers: response.headers, text, json };
  }
  const postJson = (value, query = '', signal) =>
    sendRequest(`/resolve${query}`, { body: JSON.stringify(value), signal });
  const getJson = async (path) => (await sendRequest(path, { method: 'GET' })).json;
  const waitForPending = (count) => waitFor(async () => expect((await getJson('/health')).pending).toBe(count));
  return { ...server, port: Number(new URL(server.url).port), scorer, sendRequest, postJson, getJson, waitForPending };
}

const listStarts = ({ clusters }) => clusters.map(({ mentions }) => mentions.map(({ start }) => start));

describe('POST /resolve', () => {
  test("returns the library's result for any text, with the caller's fields", async () => {
    const { postJson, scorer } = await startTestServer();
    const pieces = fc.array(fc.oneof(fc.constantFrom(' Ada ', '. ', '\r\n', '\0'), fc.string({ unit: 'grapheme' })));
    const property = fc.asyncProperty(pieces, async (parts) => {
      const input = { id: 7, text: parts.join(''), source: { page: [1] } };
      expect((await postJson(input)).json).toEqual(await resolveWith(scorer, input));
    });
    await fc.assert(property, { seed: 15, numRuns: 30 });
  });

  test('keeps every digit of a large id', async () => {
    const { sendRequest } = await startTestServer();
    const { text } = await sendRequest('/resolve', { body: '[{"id": 12345678901234567890, "text": ""}]' });
    expect(text).toBe('[{"id":12345678901234567890,"text":"","clusters":[]}]\n');
  });

  test('returns a result or an error for each element of an array', async () => {
    const { postJson } = await startTestServer();
    const { status, json } = await postJson([TEXT, { id: 'b', text: 7 }, null, { words: ['Ada', 'saw', 'Ada'] }]);
    expect([status, json]).toMatchObject([
      200,
      [
        { text: TEXT, clusters: [{ name: 'Ada' }] },
        { id: 'b', text: 7, error: 'text: expected string, received 7' },
        { error: expect.stringContaining('received null') },
        { clusters: [{ name: 'Ada' }] },
      ],
    ]);
    expect((await postJson([])).json).toEqual([]);
  });

  test("applies a record's options over the query's, and the query's over the server's", async () => {
    const { postJson } = await startTestServer({ defaults: { offsets: 'utf8' } });
    expect(listStarts((await postJson(TEXT)).json)).toEqual([[5, 23]]);
    const inputs = [TEXT, { text: TEXT, options: { offsets: 'utf16', singletons: null } }];
    const { json } = await postJson(inputs, '?offsets=codepoint&singletons=True&threshold=0.5');
    expect(json.map(listStarts)).toEqual([
      [[2, 20], [10]],
      [[3, 21], [11]],
    ]);
  });

  test.each([
    [400, 'body: expected one JSON value', '/resolve', { body: '{"text": "a"}\n{"text": "b"}' }],
    [400, 'body: expected one JSON value', '/resolve', {}],
    [400, 'in UTF-8', '/resolve', { body: Buffer.from('{"text": "café"}', 'latin1') }],
    [400, 'body: ', '/resolve', { body: `{"text": "", "a": ${'['.repeat(30_000)}${']'.repeat(30_000)}}` }],
    [400, 'options: unknown key "singleton"', '/resolve', { body: '{"text": "", "options": {"singleton": true}}' }],
    [
      400,
      'options.threshold: expected number to be <=1, received 2',
      '/resolve',
      { body: '{"text": "", "options": {"threshold": 2}}' },
    ],
    [400, 'query: unknown key "model"; expected one of lang', '/resolve?model=fast', { body: '""' }],
    [400, "singletons: expected boolean, received 'yes'", '/resolve?singletons=yes', { body: '""' }],
    [404, '"/resolver"', '/resolver', {}],
    [405, 'expected the method POST, received GET', '/resolve', { method: 'GET' }],
    [413, '--max-body-bytes, which is 65536', '/resolve', { body: JSON.stringify('a'.repeat(2 ** 16)) }],
    [
      413,
      '--max-body-bytes',
      '/resolve',
      { body: gzipSync(`"${'a'.repeat(2 ** 20)}"`), headers: { ...JSON_TYPE, 'Content-Encoding': 'gzip' } },
    ],
    [413, '1001 documents', '/resolve', { body: JSON.stringify(Array(1001).fill('')) }],
    [415, 'received "text/plain"', '/resolve', { body: '""', headers: { 'Content-Type': 'text/plain' } }],
  ])('responds %i with "%s" and runs no model', async (status, message, path, request) => {
    const { sendRequest, scorer } = await startTestServer();
    expect(await sendRequest(path, request)).toMatchObject({
      status,
      json: { error: expect.stringContaining(message) },
    });
    expect(scorer.openedTexts).toEqual([]);
  });

  test('logs a model failure, hides its details, and keeps serving', async () => {
    const { postJson } = await startTestServer();
    const write = vi.spyOn(process.stderr, 'write').mockImplementation(() => true);
    onTestFinished(() => write.mockRestore());
    expect(await postJson('CRASH')).toMatchObject({ status: 500, text: expect.not.stringContaining('/private') });
    expect(write).toHaveBeenCalledWith(expect.stringContaining('stub failure'));
    expect((await postJson(TEXT)).status).toBe(200);
  });
});

describe('Host and Origin', () => {
  test.each([
    [200, 'localhost:1', undefined],
    [200, '[::1]:1', 'http://[::1]:1'],
    [200, '127.0.0.1:1', 'http://127.0.0.1:1'],
    [200, 'Coref.Test', 'https://coref.test'],
    [200, '127.0.0.1:1', 'https://coref.test'],
    [403, 'other.test:1', undefined],
    [403, 'other.test:1', 'http://other.test:1'],
    [403, 'localhost.other.test', undefined],
    [403, '127.0.0.1.other.test', undefined],
    [403, 'other.test@localhost', undefined],
    [403, 'localhost:1', 'http://other.test'],
    [403, 'localhost:1', 'http://localhost:2'],
    [403, 'localhost:1', 'null'],
  ])('responds %i to the headers Host %s and Origin %s', async (status, Host, Origin) => {
    const { sendRequest, scorer } = await startTestServer({ allowedHost: ['coref.test'] });
    const headers = { Host, ...(Origin && { Origin }) };
    const formHeaders = { ...headers, 'Content-Type': 'application/x-www-form-urlencoded' };
    const responses = [
      await sendRequest('/resolve', { body: '"Ada"', headers: { ...JSON_TYPE, ...headers } }),
      await sendRequest('/', { body: 'text=Ada', headers: formHeaders }),
      await sendRequest('/health', { method: 'GET', headers }),
    ];
    expect(responses.map((response) => response.status)).toEqual([status, status, status]);
    expect(scorer.openedTexts).toHaveLength(status === 200 ? 2 : 0);
  });
});

describe('the queue', () => {
  test('gives each of 200 concurrent requests its own result, and fills the batch', async () => {
    const { postJson, scorer, waitForPending } = await startTestServer({ concurrency: 32 });
    const inputs = Array.from({ length: 200 }, (_, id) => ({ id, text: `WAIT ${id}: Ada saw Ada.` }));
    const responses = Promise.all(inputs.map((input) => postJson(input)));
    await waitForPending(200);
    expect(scorer.openedTexts).toHaveLength(32);
    scorer.unblock();
    expect((await responses).map(({ json }) => json)).toMatchObject(
      inputs.map((input) => ({ ...input, clusters: [{ name: 'Ada' }] })),
    );
  });

  test('answers a short request while an earlier one is running', async () => {
    const { postJson, scorer, waitForPending } = await startTestServer({ concurrency: 2 });
    const blocked = postJson('WAIT');
    await waitForPending(1);
    expect((await postJson(TEXT)).status).toBe(200);
    scorer.unblock();
    expect((await blocked).status).toBe(200);
  });

  test.each([
    ['documents', { maxQueue: 3 }, 3],
    ['bytes', { maxBodyBytes: 6 }, 64],
  ])('responds 503 while it is full of %s', async (_, limits, count) => {
    const { postJson, scorer, waitForPending } = await startTestServer(limits);
    const admitted = Promise.all(Array.from({ length: count }, () => postJson('WAIT')));
    await waitForPending(count);
    expect(await postJson('Ada')).toMatchObject({ status: 503, headers: { 'retry-after': '1' } });
    scorer.unblock();
    expect((await admitted).map(({ status }) => status)).toEqual(Array(count).fill(200));
    expect((await postJson('Ada')).status).toBe(200);
  });

  test('drops the queued documents of a client that disconnects', async () => {
    const { postJson, scorer, waitForPending } = await startTestServer();
    const controller = new AbortController();
    const abandoned = postJson(['WAIT', 'queued', 'queued'], '', controller.signal);
    await waitForPending(3);
    controller.abort();
    await expect(abandoned).rejects.toThrow('aborted');
    await waitForPending(0);
    scorer.unblock();
    await postJson('next');
    expect(scorer.openedTexts).toEqual(['WAIT', 'next']);
  });

  test('releases pipelined requests when their connection closes', async () => {
    const { port, waitForPending } = await startTestServer();
    const socket = connect(port, '127.0.0.1');
    const request =
      'POST /resolve HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: 6\r\n\r\n"WAIT"';
    socket.write(request.repeat(3));
    await waitForPending(3);
    socket.destroy();
    await waitForPending(0);
  });

  test('finishes admitted requests on stop, refuses new ones, and closes idle connections', async () => {
    const { postJson, sendRequest, scorer, port, stopServer, waitForPending } = await startTestServer();
    const idleSocketClosed = once(connect(port, '127.0.0.1').resume(), 'close');
    const admitted = postJson(['WAIT', TEXT]);
    await waitForPending(2);
    const stopped = stopServer();
    expect((await postJson(TEXT)).status).toBe(503);
    expect((await sendRequest('/health', { method: 'GET' })).status).toBe(503);
    scorer.unblock();
    expect((await admitted).json).toMatchObject([{ text: 'WAIT' }, { clusters: [{ name: 'Ada' }] }]);
    await Promise.all([stopped, idleSocketClosed]);
  });
});

test('the OpenAPI schemas describe real requests and responses', async () => {
  const { postJson, getJson } = await startTestServer();
  const { components, paths } = await getJson('/openapi.json');
  const [inputSchema, resultSchema, healthSchema] = ['Input', 'Result', 'Health'].map((name) =>
    z.fromJSONSchema(components.schemas[name]),
  );
  const inputs = [
    { id: 1, text: 'Ada saw Ada', mentions: [{ start: 0, end: 3, entity: 7 }], options: { rewrite: true } },
    { words: [['Ada', 'saw', 'Ada']] },
    { turns: [{ speaker: 'Bram', text: 'Ada saw Ada' }] },
  ];
  expect(inputs.map((input) => inputSchema.parse(input))).toEqual(inputs);
  expect(inputSchema.safeParse({ text: '', options: { threshold: 2 } }).success).toBe(false);
  const { json: results } = await postJson(inputs);
  expect(results.map((result) => resultSchema.parse(result))).toEqual(results);
  expect(healthSchema.parse(await getJson('/health'))).toEqual({ status: 'ok', pending: 0 });
  expect(paths['/resolve'].post.parameters.map(({ name }) => name)).toContain('offsets');
});

test('a port that is in use is an error that names it', async () => {
  const { port } = await startTestServer();
  await expect(startTestServer({ port })).rejects.toThrow(`--port ${port}: listen EADDRINUSE`);
});

test.each([
  ['--port', '65536'],
  ['--allowed-host', 'https://coref.test'],
  ['--max-queue', '0'],
  ['--host', ''],
])('serve %s "%s" is a usage error', async (...flags) => {
  const { status, stderr } = await runCli('serve', '--model', './missing', '--port', '0', ...flags);
  expect([status, stderr]).toEqual([2, expect.stringContaining(flags[0])]);
});
