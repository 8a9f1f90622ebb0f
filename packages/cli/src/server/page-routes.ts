/** The page at `/`: a form without scripts, whose result loads into a sandboxed frame. */
import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import { text as joinText } from 'node:stream/consumers';
import { formatJsonLine, readStream } from '@coref/conll-io';
import { parseArgument } from '@coref/resolver/internal';
import type { RequestHandler } from 'express';
import { z } from 'zod';
import { formatHtml } from '../io/output.js';
import type { RouteContext } from './resolve-route.js';

const STYLE = `
:root { color-scheme: light dark; }
body { display: flex; flex-direction: column; height: 100vh; max-width: 80rem; margin: auto; font: 16px/1.5 system-ui, sans-serif; }
form { display: flex; flex-wrap: wrap; align-items: center; gap: 0.5rem 1.5rem; padding: 1rem 1.5rem; }
label[for="text"] { font-weight: bold; }
textarea { box-sizing: border-box; width: 100%; padding: 0.5rem; font: inherit; resize: vertical; }
button { padding: 0.3rem 1.5rem; font: inherit; }
a { margin-inline-start: auto; }
iframe { flex: 1; min-height: 16rem; border: 0; }
`;

const PAGE = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>coref</title>
<style>${STYLE}</style>
</head>
<body>
<form method="post" target="result">
<label for="text">Text to resolve</label>
<textarea id="text" name="text" rows="7" dir="auto" spellcheck="false" required autofocus></textarea>
<button>Resolve</button>
<label><input type="checkbox" name="singletons"> Show entities with one mention</label>
<a href="openapi.json">OpenAPI description</a>
</form>
<iframe name="result" title="Result" sandbox="allow-scripts"></iframe>
</body>
</html>
`;

const STYLE_HASH = createHash('sha256').update(STYLE).digest('base64');
const PAGE_POLICY = `default-src 'none'; style-src 'sha256-${STYLE_HASH}'; form-action 'self'; frame-src 'self'; frame-ancestors 'none'`;

const formSchema = z.object({ text: z.string(), singletons: z.string().optional() });

export const sendPage: RequestHandler = (_request, response) => {
  response.set('Content-Security-Policy', PAGE_POLICY).type('html').send(PAGE);
};

/** Creates the handler of the page's form. It responds with the view that `coref resolve --format html` writes. */
export function createFormHandler({ resolver, queue, defaults }: RouteContext): RequestHandler {
  const { lang, implicit, threshold } = defaults;
  return async (request, response) => {
    const form = parseArgument(formSchema, request.body, 'form');
    // A browser submits each line break as CRLF.
    const text = form.text.replaceAll('\r\n', '\n');
    const signal = queue.admitRequest(response, 1, Buffer.byteLength(text));
    const singletons = form.singletons !== undefined;
    const result = await resolver.resolve({ id: 'Result', text }, { lang, implicit, threshold, singletons, signal });
    const bytes = Readable.from([Buffer.from(formatJsonLine({ ...result }))]);
    const html = await joinText(formatHtml(readStream(bytes, 'result.jsonl', { offsets: 'utf16' })));
    response.type('html').send(html);
  };
}
