import { compareSpans, documentFromWords, getSpanKey, type Cluster, type Document, type Mention } from '@coref/core';
import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { trimPunctuation, type PunctuationToken } from './trim-punctuation.js';
import { createParseError, type SourceLocation } from '../source-location.js';

/** A constituent or, if it has a `wd` attribute, a token. */
interface TreeNode {
  tag: string;
  attributes: Record<string, string | undefined>;
  children: TreeNode[];
}

/** A node of fast-xml-parser's ordered output: the children under the tag name, and the attributes under `:@`. */
type ParsedNode = Record<string, unknown> & { ':@'?: TreeNode['attributes'] };

const parser = new XMLParser({
  preserveOrder: true,
  ignoreAttributes: false,
  attributeNamePrefix: '',
  // Enables numeric character references.
  htmlEntities: true,
  maxNestedTags: 1000,
});

function toTreeNodes(nodes: ParsedNode[]): TreeNode[] {
  return nodes.flatMap((node) => {
    const [tag] = Object.keys(node);
    const children = node[tag];
    return Array.isArray(children) ? { tag, attributes: node[':@'] ?? {}, children: toTreeNodes(children) } : [];
  });
}

function parseXml(xml: string, location: SourceLocation): TreeNode[] {
  const result = XMLValidator.validate(xml);
  if (result !== true) throw createParseError(location, result.err.line - 1, `invalid XML: ${result.err.msg}`);
  try {
    return toTreeNodes(parser.parse(xml));
  } catch (cause) {
    throw createParseError(location, 0, `invalid XML: ${(cause as Error).message}`);
  }
}

/** Returns the outermost nodes with `tag`, in document order. */
function findNodes(nodes: TreeNode[], tag: string): TreeNode[] {
  return nodes.flatMap((node) => (node.tag === tag ? node : findNodes(node.children, tag)));
}

/**
 * Parses one `.tbf.xml` file of AnCora. Each noun phrase, and each other node with an `entity` attribute, is a mention.
 * An elliptic subject is a `zero` mention on the first verb of its clause.
 */
export function parseAncora(xml: string, id: string, location: SourceLocation): Document {
  const tokens: PunctuationToken[] = [];
  const startByNode = new Map<TreeNode, number>();
  const mentionByKey = new Map<string, { mention: Mention; entity?: string }>();

  const addMention = (mention: Mention, { attributes }: TreeNode): void => {
    // The value is `entityN` for a chain and `singletonN` otherwise. If two nodes share a span, `entityN` has priority.
    const entity = attributes.entity?.startsWith('entity') ? attributes.entity : undefined;
    const key = getSpanKey(mention);
    if (!mentionByKey.get(key)?.entity) mentionByKey.set(key, { mention, entity });
  };

  const addZeroSubjects = ({ children }: TreeNode): void => {
    const subjects = children.filter(
      ({ attributes: { elliptic, func }, tag }) => tag === 'sn' && elliptic === 'yes' && func === 'suj',
    );
    if (subjects.length === 0) return;
    const verbGroups = children.filter(({ tag }) => tag === 'grup.verb');
    const verb = findNodes(verbGroups, 'v').find(({ attributes }) => attributes.wd && attributes.elliptic !== 'yes');
    const start = verb && startByNode.get(verb);
    if (start !== undefined)
      for (const subject of subjects) addMention({ start, end: start + 1, kind: 'zero' }, subject);
  };

  const visitNode = (node: TreeNode): void => {
    const start = tokens.length;
    const { wd = '', elliptic, entity } = node.attributes;
    startByNode.set(node, start);
    // A multiword expression is one token whose words are joined by underscores.
    const words = elliptic === 'yes' ? [] : (wd.match(/[^_\s]+/g) ?? []);
    for (const text of words) tokens.push({ text, isPunctuation: node.tag === 'f' });
    node.children.forEach(visitNode);
    addZeroSubjects(node);
    if (node.tag !== 'sn' && !entity) return;
    const mention = trimPunctuation(tokens, { start, end: tokens.length });
    if (mention.start < mention.end) addMention(mention, node);
  };

  const sentences = findNodes(parseXml(xml, location), 'sentence').map((sentence) => {
    const start = tokens.length;
    visitNode(sentence);
    return tokens.slice(start).map(({ text }) => text);
  });

  const clusters = new Map<string | Mention, Cluster>();
  const entries = [...mentionByKey.values()].sort(
    (a, b) => a.mention.start - b.mention.start || b.mention.end - a.mention.end,
  );
  for (const { mention, entity } of entries) {
    const cluster = clusters.get(entity ?? mention) ?? { mentions: [] };
    clusters.set(entity ?? mention, cluster);
    cluster.mentions.push(mention);
  }
  for (const { mentions } of clusters.values()) mentions.sort(compareSpans);
  return { ...documentFromWords(id, sentences), clusters: [...clusters.values()] };
}
