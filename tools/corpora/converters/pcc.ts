import { Parser } from 'pickleparser';
import { groupValues, type MentionTuple, type TokenizedRecord } from '../records.js';

/** A sentence in CorPipe's cache of a CorefUD file. Mention ends are inclusive. */
type CachedSentence = [nodes: string[], mentions: [first: number, last: number, entity: string][]];

const EMPTY_NODE_PREFIX = '\u2205';

/** Converts CorPipe's pickled cache of the Polish Coreference Corpus, without its empty nodes and zero mentions. */
export function convertPcc(pickle: Uint8Array): TokenizedRecord[] {
  return new Parser().parse<CachedSentence[][]>(pickle).map((document, index) => {
    const mentions: [string, MentionTuple][] = [];
    let wordCount = 0;
    const sentences = document.map(([nodes, cachedMentions]) => {
      const isWord = (node: string): boolean => !node.startsWith(EMPTY_NODE_PREFIX);
      // The number of words in the document before each node boundary.
      const boundaries = [wordCount, ...nodes.map((node) => (wordCount += Number(isWord(node))))];
      for (const [first, last, entity] of cachedMentions) {
        const [start, end] = [boundaries[first], boundaries[last + 1]];
        if (start < end) mentions.push([entity, [start, end]]);
      }
      return nodes.filter(isWord);
    });
    return { id: `pcc_dev_${index}`, sentences, clusters: [...groupValues(mentions).values()] };
  });
}
