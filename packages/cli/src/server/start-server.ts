import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { CorefError } from '@coref/core';
import { createApp } from './create-app.js';
import { RequestQueue, type QueueLimits } from './request-queue.js';
import type { RouteContext } from './resolve-route.js';

export interface ServerOptions extends QueueLimits {
  host: string;
  port: number;
  allowedHost?: readonly string[];
}

export interface RunningServer {
  url: string;
  /** Answers new requests with 503, waits until the admitted requests complete, and closes every connection. */
  stopServer(): Promise<void>;
}

/** Longer than the idle timeout of common clients and load balancers, so that they never reuse a closing connection. */
const KEEP_ALIVE_TIMEOUT_MS = 75_000;

/** Large enough for a burst of connections that fills the default queue. */
const LISTEN_BACKLOG = 2048;

/** @throws CorefError if the address cannot be bound. */
export async function startServer(
  context: Omit<RouteContext, 'queue'>,
  options: ServerOptions,
): Promise<RunningServer> {
  const { host, port, allowedHost = [], maxBodyBytes } = options;
  const queue = new RequestQueue(options);
  const app = createApp({ ...context, queue }, { allowedHosts: allowedHost, maxBodyBytes });
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_TIMEOUT_MS }, app);
  await once(server.listen({ host, port, backlog: LISTEN_BACKLOG }), 'listening').catch((cause: Error) => {
    throw new CorefError(`cannot listen on --host ${host} --port ${port}: ${cause.message}`, { cause });
  });
  const { address, family, port: boundPort } = server.address() as AddressInfo;
  return {
    url: `http://${family === 'IPv6' ? `[${address}]` : address}:${boundPort}`,
    async stopServer() {
      // `close` comes second, because it destroys connections whose response is ended but not yet flushed.
      await queue.waitUntilEmpty();
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}
