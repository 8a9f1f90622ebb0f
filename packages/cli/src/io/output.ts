import { extname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import {
  checkOutput,
  formatDocuments,
  formatOfPath,
  FORMATS,
  isRegularOutput,
  keepWordRanges,
  Losses,
  OutputError,
  writeText,
  type Documents,
  type WriteTextOptions,
} from '@coref/conll-io';
import { anchorImplicitMentions, type Document } from '@coref/core';
import { renderHtml, renderText, terminalSafe } from '@coref/view';
import { Option, type Command } from 'commander';

const OUTPUT_FORMATS = ['text', 'html', ...FORMATS] as const;

export interface OutputOptions extends WriteTextOptions {
  format?: (typeof OUTPUT_FORMATS)[number];
  /** A file, or `-` for standard output. */
  out?: string;
}

type Text = Iterable<string> | AsyncIterable<string>;

/** Adds `--format` and `--out`. Before the action runs, `--out` is validated against the command's arguments. */
export function addOutputOptions(command: Command): Command {
  const format = "default: by --out's extension, text on a terminal, otherwise json";
  return command
    .addOption(new Option('-f, --format <format>', format).choices(OUTPUT_FORMATS))
    .option('-o, --out <file>', 'the output file (default: standard output); gzipped if it ends in .gz')
    .hook('preAction', () => checkOutputOptions(command.opts(), command.processedArgs.flat(), command));
}

/** Writes a non-fatal warning to standard error. */
export function printWarning(message: string): void {
  process.stderr.write(`coref: warning: ${terminalSafe(message)}\n`);
}

/** Writes `text` to standard output or, with `writeText`, to the file `out`. A closed pipe is not an error. */
export async function printText(text: Text, out = '-', options?: WriteTextOptions): Promise<void> {
  try {
    if (out === '-') return await pipeline(text, process.stdout, { end: false });
    const path = await writeText(out, text, options);
    if (path !== out)
      printWarning(`the run is incomplete, so ${out} was not written; the partial results are in ${path}`);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
  }
}

export function inferOutputFormat(out: string): OutputOptions['format'] {
  if (/\.html?(\.gz)?$/i.test(out)) return 'html';
  return /\.txt(\.gz)?$/i.test(out) ? 'text' : formatOfPath(out);
}

/** Removes the mentions that a view cannot render, with a warning. */
async function* filterRenderableMentions(documents: Documents): AsyncGenerator<Document> {
  const losses = new Losses();
  for await (const document of documents) yield keepWordRanges(anchorImplicitMentions(document), losses);
  losses.formatMessages().forEach(printWarning);
}

/** Renders documents as text. If there are several, each has a heading in the style of `head`. */
async function* formatText(documents: Documents, colour: boolean): AsyncGenerator<string> {
  const renderWithHeading = (document: Document): string =>
    `==> ${terminalSafe(document.id)} <==\n${renderText(document, { colour })}`;
  let firstDocument: Document | undefined;
  let documentCount = 0;
  for await (const document of filterRenderableMentions(documents)) {
    if (++documentCount === 2 && firstDocument) yield renderWithHeading(firstDocument);
    if (documentCount === 1) firstDocument = document;
    else yield `\n${renderWithHeading(document)}`;
  }
  if (documentCount === 1 && firstDocument) yield renderText(firstDocument, { colour });
}

export async function* formatHtml(documents: Documents): AsyncGenerator<string> {
  const allDocuments: Document[] = [];
  for await (const document of filterRenderableMentions(documents)) allDocuments.push(document);
  yield renderHtml(allDocuments);
}

async function* escapeControlCharacters(text: Text): AsyncGenerator<string> {
  for await (const chunk of text) yield terminalSafe(chunk);
}

function isTerminal(out = '-'): boolean {
  return out === '-' && process.stdout.isTTY;
}

/** Whether `--out` names a regular file, and not a stream or a device. */
export function isFileOutput(out?: string): out is string {
  return out !== undefined && isRegularOutput(out);
}

/** Reports an output path that `checkOutput` rejects as a usage error, before any work is done. */
export function refuseOverwrite(out: string | undefined, inputs: readonly string[], command: Command): void {
  try {
    checkOutput(out ?? '-', inputs);
  } catch (error) {
    if (error instanceof OutputError) command.error(`error: ${terminalSafe(error.message)}`);
    throw error;
  }
}

/** The extension of `out` that names its format, such as `.jsonl` for `a.jsonl.gz`. It is empty for a stream. */
export function getFormatExtension(out?: string): string {
  return isFileOutput(out) ? extname(out.replace(/\.gz$/i, '')) : '';
}

/** Applies `refuseOverwrite`, and rejects an extension that names no output format unless `format` is given. */
export function checkOutputOptions({ out, format }: OutputOptions, inputs: readonly string[], command: Command): void {
  refuseOverwrite(out, inputs, command);
  const extension = getFormatExtension(out);
  if (!out || !extension || format || inferOutputFormat(out)) return;
  const expected = '.jsonl, .conll, .conllu, .semeval, .jsonlines, .tokenized, .txt or .html';
  command.error(`error: --out: no output format has the extension ${terminalSafe(extension)}; expected ${expected}`);
}

export function resolveFormat({ format, out = '-' }: OutputOptions): NonNullable<OutputOptions['format']> {
  return format ?? inferOutputFormat(out) ?? (isTerminal(out) ? 'text' : 'json');
}

/** Like `printText`, but escapes control characters if the output is a terminal. */
export function printEscapedText(text: Text, out?: string, options?: WriteTextOptions): Promise<void> {
  return printText(isTerminal(out) ? escapeControlCharacters(text) : text, out, options);
}

/** Writes documents as they arrive. The file is opened first, so a bad `--out` fails before any work is done. */
export async function writeOutput(documents: Documents, options: OutputOptions): Promise<void> {
  const [format, out] = [resolveFormat(options), options.out];
  if (format === 'text')
    return printText(formatText(documents, isTerminal(out) && process.stdout.hasColors()), out, options);
  return printEscapedText(
    format === 'html' ? formatHtml(documents) : formatDocuments(documents, format, { onWarning: printWarning }),
    out,
    options,
  );
}
