import { isDeepStrictEqual } from 'node:util';
import { mergeMultiwordTokens, getSpanOffsets, spanText, type Document, type MentionSpan } from '@coref/core';
import { formatJsonLine, parseJson } from './json-fields.js';
import { parsePartId, parseSpeaker } from '../document-metadata.js';
import { normalizeTreebankWords } from '../treebank-escapes.js';

/** Serializes the `json` format: the text, with each mention as character offsets. */
export function serializeJson(document: Document): string {
  const clusters = document.clusters.map(({ name, mentions, fields }, id) => ({
    id,
    name: name ?? spanText(document, mentions.find(({ kind }) => !kind) ?? mentions[0]),
    ...fields,
    mentions: mentions.map((mention) => ({
      ...getSpanOffsets(document, mention),
      text: spanText(document, mention),
      ...mention.fields,
      kind: mention.kind,
      confidence: mention.confidence ?? 1,
    })),
  }));
  const { id, text, fields, partlyAnnotated } = document;
  return formatJsonLine({ id, text, ...fields, clusters, partlyAnnotated });
}

function getSentenceWords({ words, sentences }: Document): string[][] {
  return sentences.map(({ start, end }) => words.slice(start, end).map(({ text }) => text));
}

/** Serializes the `tokenized` format: the model's words, with mentions as `[start, end)` or `[word, kind]`. */
export function serializeTokenized(input: Document): string {
  const { document } = mergeMultiwordTokens(input);
  const { id, sentences, clusters, ignored, partlyAnnotated } = document;
  const formatMention = ({ start, end, kind }: MentionSpan) => [start, kind ?? end];
  const line = {
    id,
    ...input.fields,
    sentences: getSentenceWords(document),
    speakers: sentences.some(({ speaker }) => speaker) ? sentences.map(({ speaker }) => speaker ?? null) : undefined,
    clusters: clusters.map(({ mentions }) => mentions.map(formatMention)),
    ignored: ignored?.map(formatMention),
    partlyAnnotated,
  };
  return formatJsonLine(line);
}

type E2eLine = { sentences: string[][]; speakers?: (string | number | null)[][]; clusters?: unknown };

/** Serializes e2e-coref's jsonlines. If the source has this format, its other fields are kept. */
export function serializeE2e(document: Document): string {
  const { id, sentences, source, partlyAnnotated } = document;
  const sentenceWords = getSentenceWords(document);
  const speakers = sentences.map(({ start, end, speaker = '-' }) => new Array<string>(end - start).fill(speaker));
  const clusters = document.clusters.map(({ mentions }) => mentions.map(({ start, end }) => [start, end - 1]));
  const sourceLine = source?.format === 'e2e' ? (parseJson(source.lines[0]) as E2eLine) : undefined;
  const matchesSourceLine =
    sourceLine &&
    isDeepStrictEqual(
      normalizeTreebankWords(sourceLine.sentences).filter(({ length }) => length > 0),
      sentenceWords,
    ) &&
    isDeepStrictEqual(
      sourceLine.sentences.flatMap(({ length }, index) =>
        length > 0 ? [parseSpeaker(sourceLine.speakers?.[index]?.[0]?.toString())] : [],
      ),
      sentences.map(({ speaker }) => speaker),
    );
  const { name, part } = parsePartId(document);
  const line = {
    ...(matchesSourceLine ? sourceLine : { doc_key: id, sentences: sentenceWords, speakers }),
    ...document.fields,
    doc_key: source?.format === 'conll' ? `${name}_${part}` : id,
    clusters,
    // Stale predictions would be scored instead of the new clusters.
    ...(!isDeepStrictEqual(sourceLine?.clusters, clusters) && { predicted_clusters: undefined }),
    partlyAnnotated,
  };
  return formatJsonLine(line);
}
