/** Vocabulary trimming: selects a subset of a tokenizer's tokens and renumbers them. */
import { InputError } from '@coref/core';
import type { Document } from '@coref/core';
import type { Definition } from './definition.js';
import type { WordTokenizer } from './load-tokenizer.js';

/** With neither `vocabularySize` nor `tokens`, the whole vocabulary is kept. Special tokens are always kept. */
export interface VocabularyOptions {
  /** The maximum token count. Priority: single characters, `preferredIds`, then frequency in `documents`. */
  vocabularySize?: number;
  /** The corpus for token frequencies. Ties are broken in favor of the lower id. */
  documents?: Iterable<Document> | AsyncIterable<Document>;
  /** The tokens to keep, spelled as in the tokenizer's vocabulary. */
  tokens?: readonly string[];
  preferredIds?: ReadonlySet<number>;
}

/** Returns each token's text by id. The array is sparse if `vocab.txt` has duplicate lines. */
function listTokens({ model: { vocab }, added_tokens }: Definition): string[] {
  const tokens = Array.isArray(vocab) ? vocab.map(([text]) => text) : [];
  if (!Array.isArray(vocab)) for (const [text, id] of Object.entries(vocab)) tokens[id] = text;
  for (const { id, content } of added_tokens) tokens[id] = content;
  return tokens;
}

function isCharacter(text: string): boolean {
  return /^.$/su.test(text);
}

function parseMerge(merge: string | string[]): string[] {
  return typeof merge === 'string' ? merge.split(' ') : merge;
}

/** Maps the id of each BPE merge result to the ids of its inputs. Empty for other model types. */
function mapMergeInputs({ model }: Definition, idsByText: Map<string, number>): Map<number, number[]> {
  const inputIds = new Map<number, number[]>();
  for (const [left, right] of model.merges?.map(parseMerge) ?? []) {
    const [id, ...pair] = [left + right, left, right].map((text) => idsByText.get(text) as number);
    inputIds.set(id, [...(inputIds.get(id) ?? []), ...pair]);
  }
  return inputIds;
}

/** The ids of the tokens to keep, in ascending order. */
export async function selectTokenIds(
  definition: Definition,
  tokenizer: WordTokenizer,
  { vocabularySize, documents, tokens: listedTokens, preferredIds }: VocabularyOptions,
): Promise<number[]> {
  if (listedTokens && vocabularySize !== undefined)
    throw new InputError('vocabularySize and tokens are mutually exclusive');
  if (documents && vocabularySize === undefined)
    throw new InputError('documents have no effect without vocabularySize');
  const { model, added_tokens: addedTokens } = definition;
  const tokens = listTokens(definition);
  const allIds = tokens.flatMap((_, id) => id);
  const { clsTokenId, sepTokenId, unkTokenId } = tokenizer;
  const keptIds = new Set([clsTokenId, sepTokenId, unkTokenId, ...addedTokens.map(({ id }) => id)]);
  const idsByText = new Map(allIds.map((id) => [tokens[id], id]));
  const mergeInputIds = mapMergeInputs(definition, idsByText);
  /** Returns `id` and the BPE tokens from which it is merged, transitively, except those already kept. */
  const collectMissingIds = (id: number): number[] =>
    keptIds.has(id) ? [] : [...new Set([id, ...(mergeInputIds.get(id) ?? []).flatMap(collectMissingIds)])];

  if (listedTokens) {
    // A byte-level model has no unknown token to replace a missing byte.
    if (model.merges) for (const id of allIds) if (isCharacter(tokens[id])) keptIds.add(id);
    for (const token of listedTokens) {
      const id = idsByText.get(token);
      if (id === undefined) throw new InputError(`tokens: ${JSON.stringify(token)} is not in the encoder's vocabulary`);
      for (const missingId of collectMissingIds(id)) keptIds.add(missingId);
    }
  } else if (vocabularySize === undefined) return allIds;
  else {
    const prefix = String(model.continuing_subword_prefix ?? '');
    const isContinuation = (text: string) => text.startsWith(prefix) && isCharacter(text.slice(prefix.length));
    for (const id of allIds) if (isCharacter(tokens[id]) || isContinuation(tokens[id])) keptIds.add(id);
    if (!Number.isInteger(vocabularySize) || vocabularySize < keptIds.size) {
      throw new InputError(
        `vocabularySize: expected an integer of at least ${keptIds.size}, the number of special tokens and single ` +
          `characters; received ${vocabularySize}`,
      );
    }
    const counts = new Float64Array(tokens.length);
    for await (const { words } of documents ?? [])
      for (const { text } of words) for (const id of tokenizer.encode(text)) counts[id]++;
    const getPreference = (id: number) => Number(preferredIds?.has(id) ?? false);
    const rankedIds = allIds
      .filter((id) => !keptIds.has(id))
      .sort((a, b) => getPreference(b) - getPreference(a) || counts[b] - counts[a] || a - b);
    for (const id of rankedIds) {
      const missingIds = collectMissingIds(id);
      if (keptIds.size + missingIds.length <= vocabularySize)
        for (const missingId of missingIds) keptIds.add(missingId);
    }
  }
  return allIds.filter((id) => keptIds.has(id));
}

/** The tokenizer with only the tokens of `tokenIds`, each numbered by its index there. Their scores are unchanged. */
export function trimDefinition(definition: Definition, tokenIds: readonly number[]): Definition {
  const { model, added_tokens: addedTokens, post_processor: postProcessor } = definition;
  const newIds = new Map(tokenIds.map((id, index) => [id, index]));
  const renumberId = (id: number) => newIds.get(id) as number;
  const vocab = Array.isArray(model.vocab)
    ? model.vocab.filter((_, id) => newIds.has(id))
    : Object.fromEntries(
        Object.entries(model.vocab).flatMap(([text, id]) => (newIds.has(id) ? [[text, renumberId(id)]] : [])),
      );
  // A template lists its special tokens' `ids`. BERT's and RoBERTa's processors have a [text, id] pair for each.
  const renumberSpecialTokens = (key: string, value: unknown) => {
    if (!Array.isArray(value)) return value;
    if (key === 'ids') return value.map(renumberId);
    return key === 'cls' || key === 'sep' ? [value[0], renumberId(value[1])] : value;
  };
  const merges = model.merges?.filter((merge) => Object.hasOwn(vocab, parseMerge(merge).join('')));
  return {
    ...definition,
    added_tokens: addedTokens.map((token) => ({ ...token, id: renumberId(token.id) })),
    post_processor: JSON.parse(JSON.stringify(postProcessor), renumberSpecialTokens),
    model: {
      ...model,
      vocab,
      ...(merges && { merges }),
      ...(model.unk_id !== undefined && { unk_id: renumberId(model.unk_id) }),
    },
  };
}
