import { anchorImplicitMentions, InputError, type Document } from '@coref/core';
import { checkMentions, validateArgument } from '@coref/core/internal';
import { collectItems } from '../stream/collect-items.js';
import { formatOfPath, FORMATS, type Format } from '../formats.js';
import { filterOvertMentions, keepWordRanges, Losses } from '../losses.js';
import { selectFields } from './select-fields.js';
import { countDroppedColumns } from '../source-lines.js';
import { serializeConll } from '../conll/writer.js';
import { createConlluSerializer } from '../conllu/writer.js';
import { serializeE2e, serializeJson, serializeTokenized } from '../json/writers.js';
import { writeText, type WriteTextOptions } from './write-text.js';

export type Documents = Iterable<Document> | AsyncIterable<Document>;

export interface WriteOptions extends WriteTextOptions {
  /** The output format. Default: inferred from the file extension. */
  format?: Format;
  /** Called at the end for each kind of dropped annotation. Default: `process.emitWarning`. */
  onWarning?: (message: string) => void;
}

function createSerializer(format: Format, losses: Losses): (document: Document) => string {
  if (format === 'conllu') return createConlluSerializer(losses);
  if (format === 'conll' || format === 'semeval') return (document) => serializeConll(document, format, losses);
  return (document) => {
    countDroppedColumns(document, losses);
    if (format === 'e2e') return serializeE2e(filterOvertMentions(document, losses));
    return (format === 'json' ? serializeJson : serializeTokenized)(
      keepWordRanges(anchorImplicitMentions(document), losses),
    );
  };
}

/**
 * Serializes documents as a stream.
 * @returns The content of one file, with one chunk per document.
 * @throws InputError if `format` is unknown or a mention is out of range.
 */
export async function* formatDocuments(
  documents: Documents,
  format: Format,
  { onWarning = process.emitWarning }: Pick<WriteOptions, 'onWarning'> = {},
): AsyncGenerator<string> {
  validateArgument('format', format, FORMATS.includes(format), `one of ${FORMATS.join(', ')}`);
  const losses = new Losses();
  const serializeDocument = createSerializer(format, losses);
  for await (const document of documents) {
    checkMentions(document);
    if (format === 'json' || format === 'semeval') {
      losses.addCount('speakers', document.sentences.filter(({ speaker }) => speaker).length);
    }
    if (format !== 'tokenized') losses.addCount('ignored', document.ignored?.length ?? 0);
    yield serializeDocument({ ...document, fields: selectFields(document, format, losses) });
  }
  for (const message of losses.formatMessages()) onWarning(message);
}

/**
 * Serializes documents as the content of one file.
 * @param options `onWarning` is called once for each kind of annotation that `format` cannot represent.
 * @throws InputError if `format` is unknown or a mention is out of range.
 */
export async function serializeDocuments(
  documents: Documents,
  format: Format,
  options?: Pick<WriteOptions, 'onWarning'>,
): Promise<string> {
  return (await collectItems(formatDocuments(documents, format, options))).join('');
}

/**
 * Writes documents to a file atomically, gzipped if `path` ends in `.gz`.
 * @returns The path that was written; see `writeText`.
 * @throws InputError if the format cannot be inferred or a mention is out of range.
 * @throws OutputError if `checkOutput` rejects `path`.
 */
export async function writeDocuments(path: string, documents: Documents, options: WriteOptions = {}): Promise<string> {
  const format = options.format ?? formatOfPath(path);
  if (!format)
    throw new InputError('cannot infer the format from the extension; pass the option format', { file: path });
  return writeText(path, formatDocuments(documents, format, options), options);
}
