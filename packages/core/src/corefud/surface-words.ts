import { keepMentions } from '../document/mentions.js';
import type { Cluster, Document, Mention, MultiwordToken, Word } from '../document/types.js';

/**
 * Whether the training corpora keep `token` as one word: contractions ("del"), verbs with an enclitic pronoun
 * ("hacerlo") and all tokens in other scripts than Latin. English "do" + "n't" and "let" + "'s" stay two words.
 */
function isSurfaceWord({ words }: Document, { start, end, text, tags }: MultiwordToken): boolean {
  const parts = words.slice(start, end).map((word) => word.text);
  const hasEnclitic = parts.some(
    (part, index) => index > 0 && tags[index] === 'PRON' && /^(VERB|AUX)$/.test(tags[0]) && /^\p{L}/u.test(part),
  );
  return hasEnclitic || parts.join('') !== text || /(?!\p{sc=Latin})\p{L}/u.test(text);
}

/** Maps the index of each part of a multiword token that models read as one word to that token. */
export function indexSurfaceTokens(document: Document): Map<number, MultiwordToken> {
  const tokenByWord = new Map<number, MultiwordToken>();
  for (const token of document.multiwordTokens ?? []) {
    if (!isSurfaceWord(document, token)) continue;
    for (let word = token.start; word < token.end; word++) tokenByWord.set(word, token);
  }
  return tokenByWord;
}

/** A document whose multiword tokens are single words, with the mapping back to the original words. */
export interface SurfaceDocument {
  document: Document;
  /** Converts clusters over `document.words` to clusters over the original document's words. */
  restoreClusters: (clusters: Cluster[]) => Cluster[];
}

/**
 * Merges the parts of multiword tokens into the words that running text has. Empty nodes are removed, with the mentions
 * that have no word. A mention that starts at the article of a contraction ("el rey" in "del rey") starts after it.
 */
export function mergeMultiwordTokens(original: Document): SurfaceDocument {
  const tokenByWord = indexSurfaceTokens(original);
  if (tokenByWord.size === 0 && !original.emptyNodes) return { document: original, restoreClusters: (all) => all };

  const words: Word[] = [];
  const originalStarts: number[] = [];
  const surfaceIndices = original.words.map((word, index) => {
    const token = tokenByWord.get(index);
    if (!token || token.start === index) {
      words.push(token ? { text: token.text, start: word.start, end: original.words[token.end - 1].end } : word);
      originalStarts.push(index);
    }
    return words.length - 1;
  });
  originalStarts.push(original.words.length);

  const isFusedArticle = (word: number): boolean => {
    const token = tokenByWord.get(word);
    return token !== undefined && word > token.start && word === token.end - 1 && token.tags.at(-1) === 'DET';
  };
  const mergeMention = ({ head, nodes, ...mention }: Mention): Mention => {
    const skipsArticle = mention.end - mention.start > 1 && isFusedArticle(mention.start);
    const start = surfaceIndices[mention.start] + Number(skipsArticle);
    const end = surfaceIndices[mention.end - 1] + 1;
    const isInside = (word: number): boolean => word >= start && word < end;
    const wordNodes = nodes && [...new Set(nodes.map((node) => surfaceIndices[node]).filter(isInside))];
    return {
      ...mention,
      start,
      end,
      ...(head !== undefined && isInside(surfaceIndices[head]) && { head: surfaceIndices[head] }),
      ...(wordNodes && wordNodes.length < end - start && { nodes: wordNodes }),
    };
  };
  const restoreMention = (mention: Mention): Mention => {
    const start = originalStarts[mention.start];
    return { ...mention, start, end: mention.kind ? start + 1 : originalStarts[mention.end] };
  };

  const { id, text, sentences, clusters, parents, partlyAnnotated, ignored } = original;
  const document: Document = {
    id,
    text,
    words,
    sentences: sentences.map((sentence) => ({
      ...sentence,
      start: surfaceIndices[sentence.start],
      end: surfaceIndices[sentence.end - 1] + 1,
    })),
    clusters: keepMentions(clusters, (mentions) => mentions.filter(({ start, end }) => start < end).map(mergeMention)),
    ...(partlyAnnotated && { partlyAnnotated }),
    ...(ignored && { ignored: ignored.map(mergeMention) }),
    ...(parents && {
      parents: words.map((_, index) => {
        const candidates = parents.slice(originalStarts[index], originalStarts[index + 1]);
        return candidates.map((parent) => surfaceIndices[parent] ?? -1).find((parent) => parent !== index) ?? -1;
      }),
    }),
  };
  return { document, restoreClusters: (all) => keepMentions(all, (mentions) => mentions.map(restoreMention)) };
}
