import { formatJsonLine } from '@coref/conll-io';
import { parseJson } from '@coref/conll-io/internal';
import { InputError, type Fields } from '@coref/core';
import type { Input, Resolver } from '@coref/resolver';
import {
  createOutputRecord,
  getInputFields,
  mergeRecordOptions,
  parseArgument,
  recordOptionsSchema,
  type RecordOptions,
} from '@coref/resolver/internal';
import type { Request, RequestHandler } from 'express';
import { HttpError } from './http-error.js';
import type { RequestQueue } from './request-queue.js';

export interface RouteContext {
  resolver: Pick<Resolver, 'resolve'>;
  queue: RequestQueue;
  /** The default options, which a request can override. */
  defaults: RecordOptions;
}

function parseBody(request: Request): unknown {
  if (request.is('application/json') === false) {
    const received = JSON.stringify(request.get('Content-Type') ?? '');
    throw new HttpError(415, `Content-Type: expected "application/json", received ${received}`);
  }
  try {
    const body = parseJson(new TextDecoder('utf-8', { fatal: true }).decode(request.body));
    // The response echoes the caller's fields, so nesting that is too deep to serialize is rejected first.
    JSON.stringify(body);
    return body;
  } catch (error) {
    throw new InputError(`body: expected one JSON value in UTF-8: ${(error as Error).message}`);
  }
}

/** Converts a query parameter to a boolean or a number where possible. Python's `True` and `False` are accepted. */
function parseQueryValue(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  if (/^(true|false)$/i.test(value)) return value.toLowerCase() === 'true';
  return value.trim() && Number.isFinite(Number(value)) ? Number(value) : value;
}

function parseQueryOptions({ query }: Request): RecordOptions {
  const entries = Object.entries(query).map(([key, value]) => [key, parseQueryValue(value)]);
  return parseArgument(recordOptionsSchema, Object.fromEntries(entries), 'query');
}

/** Creates the handler of `POST /resolve`. In an array, an invalid element gives an error record at its index. */
export function createResolveHandler({ resolver, queue, defaults }: RouteContext): RequestHandler {
  return async (request, response) => {
    const body = parseBody(request);
    const requestOptions = { ...defaults, ...parseQueryOptions(request) };
    const signal = queue.admitRequest(response, Array.isArray(body) ? body.length : 1, request.body.length);

    async function resolveRecord(record: unknown): Promise<Fields> {
      const options = mergeRecordOptions(record, requestOptions);
      const fields = getInputFields(record);
      return createOutputRecord(fields, await resolver.resolve(record as Input, { ...options, signal }));
    }

    async function resolveElement(record: unknown): Promise<string> {
      const output = await resolveRecord(record).catch((error: unknown) => {
        if (!(error instanceof InputError)) throw error;
        return createOutputRecord(getInputFields(record), { error: error.message });
      });
      return formatJsonLine(output).trimEnd();
    }

    const json = Array.isArray(body)
      ? `[${(await Promise.all(body.map(resolveElement))).join(',')}]\n`
      : formatJsonLine(await resolveRecord(body));
    response.type('json').send(json);
  };
}
