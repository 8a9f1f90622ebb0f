import { keepMentions } from '../document/mentions.js';
import { implicitKinds } from '../document/types.js';
import type { Document, EmptyNode, ImplicitKind, Mention, MultiwordToken } from '../document/types.js';
import { indexSurfaceTokens, mergeMultiwordTokens } from './surface-words.js';

/** The index of the word whose subject `node` is, if it is a subject. */
export function findPredicate({ sentences }: Document, { sentence, dependencies }: EmptyNode): number | undefined {
  const { start, end } = sentences[sentence];
  const subject = dependencies.find(({ parent, relation }) => relation.includes('subj') && /^[1-9]\d*$/.test(parent));
  const predicate = start + Number(subject?.parent) - 1;
  return predicate < end ? predicate : undefined;
}

/** Whether `word` is a pronoun or possessive that follows another part of `token`. */
export function isPronounPart({ start, tags }: MultiwordToken, word: number): boolean {
  return word > start && (tags[word - start] === 'PRON' || tags[word - start] === 'DET');
}

/**
 * Gives CorefUD's dropped subjects and pronoun parts of multiword tokens a `kind` and a host word. The words are
 * unchanged, so the host of an attached pronoun is the first part of its token. Other zero mentions stay empty nodes.
 * @param kinds The kinds to convert. Default: both.
 */
export function anchorImplicitMentions(document: Document, kinds: readonly ImplicitKind[] = implicitKinds): Document {
  if (!document.emptyNodes && !document.multiwordTokens) return document;
  const tokenByWord = indexSurfaceTokens(document);
  const nodeByPosition = new Map(document.emptyNodes?.map((node) => [node.position, node]));
  const finiteAuxiliaries = document.auxiliaries?.filter(({ finite }) => finite) ?? [];
  const auxiliaryByPredicate = new Map(
    finiteAuxiliaries.map(({ word }) => [document.parents?.[word], word] as const).reverse(),
  );

  const findHost = ({ start, end, head, nodes }: Mention): [number, ImplicitKind] | undefined => {
    if (start === end) {
      const node = nodeByPosition.get(head ?? nodes?.[0] ?? NaN);
      const predicate = node && findPredicate(document, node);
      return predicate === undefined ? undefined : [auxiliaryByPredicate.get(predicate) ?? predicate, 'zero'];
    }
    const token = tokenByWord.get(start);
    return token && end === start + 1 && isPronounPart(token, start) ? [token.start, 'attached'] : undefined;
  };
  const anchorMention = (mention: Mention): Mention => {
    const host = mention.kind ? undefined : findHost(mention);
    if (!host || !kinds.includes(host[1])) return mention;
    const { confidence } = mention;
    return { start: host[0], end: host[0] + 1, kind: host[1], ...(confidence !== undefined && { confidence }) };
  };
  return { ...document, clusters: keepMentions(document.clusters, (mentions) => mentions.map(anchorMention)) };
}

/**
 * Converts a CorefUD document to the form that models read and predict: multiword tokens are single words, and dropped
 * subjects and attached pronouns have a `kind` and a host word. Zero mentions that are not subjects are removed.
 * A document with neither empty nodes nor multiword tokens is returned as it is.
 */
export function toImplicitMentions(document: Document): Document {
  return mergeMultiwordTokens(anchorImplicitMentions(document)).document;
}
