import { CorefError, InputError } from '@coref/core';
import express, { type ErrorRequestHandler, type Express, type RequestHandler } from 'express';
import { printWarning } from '../io/output.js';
import { HttpError } from './http-error.js';
import { createOpenApiDocument } from './openapi.js';
import { createOriginGuard } from './origin-guard.js';
import { createFormHandler, sendPage } from './page-routes.js';
import { createResolveHandler, type RouteContext } from './resolve-route.js';

export interface AppOptions {
  allowedHosts: readonly string[];
  maxBodyBytes: number;
}

export function createApp(context: RouteContext, { allowedHosts, maxBodyBytes: limit }: AppOptions): Express {
  const openApiDocument = createOpenApiDocument();
  const app = express().disable('x-powered-by').disable('etag');
  app.use((_request, response, next) => {
    response.set({ 'Cache-Control': 'no-store', 'X-Content-Type-Options': 'nosniff' });
    next();
  });
  app.use(createOriginGuard(allowedHosts));
  app
    .route('/')
    .get(sendPage)
    .post(express.urlencoded({ limit }), createFormHandler(context))
    .all(createMethodGuard('GET, POST'));
  app
    .route('/resolve')
    .post(express.raw({ type: 'application/json', limit }), createResolveHandler(context))
    .all(createMethodGuard('POST'));
  app
    .route('/health')
    .get((_request, response) => {
      context.queue.assertAccepting();
      response.json({ status: 'ok', pending: context.queue.documentCount });
    })
    .all(createMethodGuard('GET'));
  app
    .route('/openapi.json')
    .get((_request, response) => void response.json(openApiDocument))
    .all(createMethodGuard('GET'));
  app.use(({ path }) => {
    throw new HttpError(404, `Unknown path ${JSON.stringify(path)}; expected /resolve, /health, /openapi.json or /`);
  });
  return app.use(sendError);
}

function createMethodGuard(allowedMethods: string): RequestHandler {
  return ({ method, path }, response) => {
    response.set('Allow', allowedMethods);
    throw new HttpError(405, `${path}: expected the method ${allowedMethods}, received ${method}`);
  };
}

/** The properties of the errors of Express's body parsers. */
interface BodyError extends Error {
  status?: number;
  type?: string;
  limit?: number;
}

function toHttpError(error: BodyError): HttpError {
  if (error instanceof HttpError) return error;
  if (error instanceof InputError) return new HttpError(400, error.message);
  if (error.type === 'entity.too.large') {
    return new HttpError(413, `The body is larger than --max-body-bytes, which is ${error.limit}; split it`);
  }
  if (error.status && error.status < 500) return new HttpError(error.status, error.message);
  // The error details can contain local paths, so they are only logged.
  printWarning(error instanceof CorefError ? error.message : (error.stack ?? String(error)));
  return new HttpError(500, "The request failed; see the server's standard error");
}

const sendError: ErrorRequestHandler = (error: BodyError, request, response, next) => {
  if (response.headersSent) return next(error);
  // The client has disconnected, which aborted the request.
  if (request.socket.destroyed || error.name === 'AbortError') return void request.socket.destroy();
  const { status, message } = toHttpError(error);
  response.status(status);
  if (status === 503) response.set('Retry-After', '1');
  // The page shows the response in its frame.
  if (request.path === '/') response.type('text').send(message);
  else response.json({ error: message });
};
