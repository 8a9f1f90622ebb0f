import { isDeepStrictEqual } from 'node:util';
import { toCorefudMentions, type Document } from '@coref/core';
import { insertEmptyNodeRows } from './empty-nodes.js';
import { serializeEntityAttributes } from './entity-serializer.js';
import { DEFAULT_ENTITY_FIELDS } from './entity-parser.js';
import type { Losses } from '../losses.js';
import { toSingleLine, PARTLY_ANNOTATED_COMMENT } from '../document-metadata.js';
import { GLOBAL_ENTITY, NEWDOC, parseConllu } from './reader.js';
import { countDroppedColumns, matchesSource } from '../source-lines.js';

/** Creates a document's CoNLL-U lines, without coreference and empty nodes. */
function createLines(document: Document): string[] {
  const { text, words, sentences, parents = [] } = document;
  const id = toSingleLine(document.id);
  const lines = [`# newdoc id = ${id}`, `# global.Entity = ${DEFAULT_ENTITY_FIELDS}`];
  if (document.partlyAnnotated) lines.push(PARTLY_ANNOTATED_COMMENT);

  for (const [sentenceIndex, { start, end, speaker }] of sentences.entries()) {
    const tokens = words.slice(start, end).map((word, index) => ({
      form: toSingleLine(word.text) || '_',
      joined: words[start + index + 1]?.start === word.end,
    }));
    if (start > 0 && /\n\s*\n/.test(text.slice(words[start - 1].end, words[start].start))) lines.push('# newpar');
    // Udapi parses the text after a slash in `sent_id` as a zone, and ignores the text after a space.
    lines.push(`# sent_id = ${id.replace(/[ /]/g, '_')}-${sentenceIndex + 1}`);
    if (speaker) lines.push(`# speaker = ${toSingleLine(speaker)}`);
    lines.push(
      `# text = ${tokens
        .map(({ form, joined }) => (joined ? form : `${form} `))
        .join('')
        .trimEnd()}`,
    );
    for (const [index, { form, joined }] of tokens.entries()) {
      const parent = parents[start + index] >= 0 ? parents[start + index] - start + 1 : 0;
      lines.push(`${index + 1}\t${form}\t_\t_\t_\t_\t${parent}\t_\t_\t${joined ? 'SpaceAfter=No' : '_'}`);
    }
    lines.push('');
  }
  return lines;
}

/** Sets each node's `Entity`, and removes `Bridge` and `SplitAnte`, which refer to the previous entities. */
function replaceEntityAttributes(lines: string[], entities: string[], onRelation: () => void): string[] {
  let node = 0;
  return lines.map((line) => {
    if (!/^[\d.]+\t/.test(line)) return line;
    const miscStart = line.lastIndexOf('\t') + 1;
    const attributes = line
      .slice(miscStart)
      .split('|')
      .filter((attribute) => {
        const relation = /^(Bridge|Split(Ante)?)=/.test(attribute);
        if (relation) onRelation();
        return !relation && attribute !== '_' && !attribute.startsWith('Entity=');
      });
    const entity = entities[node++];
    if (entity)
      attributes.splice(attributes.findLastIndex((attribute) => attribute < 'Entity=') + 1, 0, `Entity=${entity}`);
    return line.slice(0, miscStart) + (attributes.join('|') || '_');
  });
}

/** Creates a serializer for one CorefUD file. It is stateful, since entity ids and the header have file scope. */
export function createConlluSerializer(losses: Losses): (document: Document) => string {
  const usedIds = new Set<string>();
  let lastId = 0;
  let currentFields: string | undefined;

  const generateId = (): string => {
    while (usedIds.has(`e${++lastId}`));
    return `e${lastId}`;
  };

  /** Returns the clusters' ids if all of them are from the source, and otherwise generates new ids. */
  const assignClusterIds = ({ clusters }: Document, original: Document | undefined, fields: string): string[] => {
    const sourceIds = new Set(original?.clusters.map(({ id }) => id));
    const existingIds = clusters.flatMap(({ id }) => (id !== undefined && sourceIds.delete(id) ? [id] : []));
    if (existingIds.length === clusters.length) return existingIds;
    return clusters.map((_, index) => (fields.includes('GRP') ? String(index + 1) : generateId()));
  };

  return (input) => {
    const document = toCorefudMentions(input, () => losses.addCount('attached'));
    const { source } = document;
    const parsedSource =
      source?.format === 'conllu' && parseConllu(source.lines, { line: 1 }, document.id, source.entityFields);
    const original =
      parsedSource &&
      matchesSource(parsedSource, document) &&
      isDeepStrictEqual(parsedSource.emptyNodes, input.emptyNodes)
        ? parsedSource
        : undefined;
    if (!original) countDroppedColumns(document, losses);
    const fields = original?.source?.entityFields ?? DEFAULT_ENTITY_FIELDS;
    let lines = insertEmptyNodeRows(original?.source?.lines.slice() ?? createLines(document), document);

    const ids = assignClusterIds(document, original, fields);
    for (const id of ids) usedIds.add(id);
    if (!isDeepStrictEqual(original?.clusters, document.clusters)) {
      const entities = serializeEntityAttributes(document, { fields, ids, keepLabels: original !== undefined }, losses);
      // Predictions overwrite the gold entities and their relations, which is not counted as a loss.
      const edited = document.clusters.some(({ mentions }) => mentions.some(({ label }) => label));
      lines = replaceEntityAttributes(lines, entities, () => losses.addCount('relations', Number(edited)));
    }

    let newdoc = lines.findIndex((line) => NEWDOC.test(line));
    const sourceId = NEWDOC.exec(lines[newdoc] ?? '')?.[1];
    const heading = `# newdoc id = ${toSingleLine(document.id)}`;
    if (sourceId && sourceId !== document.id) lines[newdoc] = heading;
    if (newdoc < 0 && currentFields !== undefined) lines.splice((newdoc = 0), 0, heading);
    if (fields !== currentFields && !lines.some((line) => GLOBAL_ENTITY.test(line))) {
      lines.splice(newdoc + 1, 0, `# global.Entity = ${fields}`);
    }
    currentFields = fields;
    return `${lines.join('\n').trim()}\n\n`;
  };
}
