import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

export const COMMIT = 'c0ffee'.padEnd(40, '0');
export const sha256 = (content: Buffer | string): string => createHash('sha256').update(content).digest('hex');

export interface MockHub {
  url: string;
  files: Record<string, Buffer>;
  requests: { server: 'hub' | 'storage'; method?: string; url?: string; range?: string; authorization?: string }[];
  /** Handles a request instead of the hub if it returns true. */
  intercept?: (request: IncomingMessage, response: ServerResponse) => boolean;
  /** Sends the bytes of a large file, from the requested offset. */
  deliver: (response: ServerResponse, content: Buffer, from: number) => void;
  close(): void;
}

export function sendContent(response: ServerResponse, content: Buffer, from: number): void {
  response.writeHead(from > 0 ? 206 : 200).end(content.subarray(from));
}

/** Serves `acme/tiny` as the hub does: small files by a same-origin redirect, and weights from another origin. */
export async function startMockHub(files: Record<string, Buffer>): Promise<MockHub> {
  async function startServer(name: 'hub' | 'storage', listener: RequestListener) {
    const server = createServer((request, response) => {
      const { range, authorization } = request.headers;
      mock.requests.push({ server: name, method: request.method, url: request.url, range, authorization });
      listener(request, response);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
  }

  const storage = await startServer('storage', ({ url = '', headers }, response) =>
    mock.deliver(response, files[url.slice(1)], Number(/\d+/.exec(headers.range ?? '0'))),
  );
  const hub = await startServer('hub', (request, response) => {
    if (mock.intercept?.(request, response)) return;
    const [, route, revision, name] = /^\/(acme\/tiny\/resolve|small)\/([^/]+)\/(.+)/.exec(request.url ?? '') ?? [];
    const sendError = (status: number, code: string) => response.writeHead(status, { 'x-error-code': code }).end();
    if (!route) return sendError(401, 'RepoNotFound');
    if (revision !== 'main' && revision !== COMMIT) return sendError(404, 'RevisionNotFound');
    const content = files[name];
    if (!content) return sendError(404, 'EntryNotFound');
    if (route === 'small') return response.writeHead(200, { 'content-length': content.length }).end(content);

    const blobId = createHash('sha1').update(`blob ${content.length}\0`).update(content).digest('hex');
    const headers = name.endsWith('.safetensors')
      ? { location: `${storage.url}/${name}`, 'x-linked-etag': `"${sha256(content)}"`, 'x-linked-size': content.length }
      : { location: `/small/${COMMIT}/${name}`, 'x-linked-etag': `"${blobId}"` };
    return response.writeHead(302, { ...headers, 'x-repo-commit': COMMIT }).end();
  });

  const mock: MockHub = {
    url: hub.url,
    files,
    requests: [],
    deliver: sendContent,
    close: () => [hub, storage].forEach(({ server }) => server.close().closeAllConnections()),
  };
  return mock;
}
