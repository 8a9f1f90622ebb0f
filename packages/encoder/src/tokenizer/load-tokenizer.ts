import { deserialize, serialize } from 'node:v8';
import { ModelError } from '@coref/core';
import { Tokenizer } from '@huggingface/tokenizers';
import { LRUCache } from 'lru-cache';
import { readCacheFile, writeCacheFile } from '../io/cache-file.js';
import { type Definition, type DefinitionOptions, hasConfigConflict, readDefinition } from './definition.js';
import { decodePieces, findPieceId, packPieces, type Pieces } from './pieces.js';
import { patchNormalizer, patchPreTokenizer } from './rust-compatibility.js';
import { WordUnigram } from './unigram.js';

/** Tokenizes pre-split words, like `is_split_into_words=True` in `transformers`. */
export interface WordTokenizer {
  /** The id of `[CLS]` or `<s>`. */
  clsTokenId: number;
  /** The id of `[SEP]` or `</s>`. */
  sepTokenId: number;
  /** The id of `[UNK]` or `<unk>`. */
  unkTokenId: number;
  /**
   * Returns the token ids of `word`, without truncation. A word that yields no tokens is encoded as `unkTokenId`.
   * Special tokens in `word` are tokenized as plain text.
   */
  encode(word: string): readonly number[];
  /** True if `tokenizer_config.json` contradicts the normalizer of `tokenizer.json`. */
  hasConfigConflict?: boolean;
}

/** The capacity of the LRU cache in characters, about 100,000 words. */
const MAX_CACHE_SIZE = 2 ** 20;

/** A definition whose SentencePiece vocabulary, if it has one, is in `pieces`. */
type PackedDefinition = Definition & { pieces?: Pieces };

/**
 * Loads a WordPiece, SentencePiece (Unigram) or byte-level BPE tokenizer.
 * @param directory contains the `tokenizerFiles`
 * @param cachePath the file in which to cache a parsed SentencePiece vocabulary
 * @throws ModelError if the files are missing, malformed or of another tokenizer type
 */
export async function loadTokenizer(
  directory: string,
  cachePath?: string,
  options?: DefinitionOptions,
): Promise<WordTokenizer> {
  const cached =
    cachePath &&
    (await readCacheFile(cachePath)
      .then((bytes) => bytes && createWordTokenizer(deserialize(bytes)))
      .catch(() => undefined));
  if (cached) return cached;
  const definition = await readDefinition(directory, options);
  // A bundle's sessions are created on other threads, and can start before its vocabulary is indexed.
  if (definition.coref_pieces) return createLazyTokenizer(() => createWordTokenizer(packDefinition(definition)));
  try {
    const packed = packDefinition(definition);
    const tokenizer = createWordTokenizer(packed);
    if (cachePath && packed.pieces) await writeCacheFile(cachePath, serialize(packed)).catch(() => undefined);
    return { ...tokenizer, hasConfigConflict: hasConfigConflict(definition) };
  } catch (cause) {
    throw new ModelError(`Unsupported tokenizer in ${directory}: ${(cause as Error).message}`, { cause });
  }
}

function createLazyTokenizer(create: () => WordTokenizer): WordTokenizer {
  let tokenizer: WordTokenizer | undefined;
  const getTokenizer = () => (tokenizer ??= create());
  return {
    get clsTokenId() {
      return getTokenizer().clsTokenId;
    },
    get sepTokenId() {
      return getTokenizer().sepTokenId;
    },
    get unkTokenId() {
      return getTokenizer().unkTokenId;
    },
    encode: (word) => getTokenizer().encode(word),
  };
}

function packDefinition({ coref_pieces: encoded, ...definition }: Definition): PackedDefinition {
  if (encoded) return { ...definition, pieces: decodePieces(encoded) };
  const { model, pre_tokenizer: preTokenizer } = definition;
  if (!model?.vocab) throw new Error('model.vocab is missing');
  if (model.merges) {
    if (preTokenizer?.type !== 'ByteLevel') {
      throw new Error(`pre_tokenizer.type: expected "ByteLevel" for a BPE model; received ${preTokenizer?.type}`);
    }
    // Byte-level BPE marks the start of a word with a leading space.
    return { ...definition, pre_tokenizer: { ...preTokenizer, add_prefix_space: true } };
  }
  if (!Array.isArray(model.vocab)) return definition;
  return { ...definition, model: { ...model, vocab: model.vocab.slice(0, 1) }, pieces: packPieces(model.vocab) };
}

function createWordTokenizer({ pieces, ...definition }: PackedDefinition): WordTokenizer {
  const { model, added_tokens: addedTokens } = definition;
  const specialIds = new Map(addedTokens.filter(({ special }) => special).map(({ content, id }) => [content, id]));
  const tokenizer = new Tokenizer(
    { ...definition, decoder: null, added_tokens: addedTokens.filter(({ special }) => !special) },
    {},
  );
  tokenizer.normalizer = patchNormalizer(tokenizer.normalizer);
  patchPreTokenizer(tokenizer.pre_tokenizer);

  const findTokenId = (text: string) =>
    specialIds.get(text) ?? (pieces ? findPieceId(pieces, text) : (tokenizer.token_to_id(text) ?? -1));
  const delimiters = tokenizer.tokenize('', { add_special_tokens: true });
  const [clsTokenId, sepTokenId] = delimiters.map(findTokenId);
  if (delimiters.length !== 2 || clsTokenId < 0 || sepTokenId < 0) {
    throw new Error(`post_processor: expected one CLS and one SEP token; it adds ${JSON.stringify(delimiters)}`);
  }
  // Byte-level BPE covers every byte, so its model has no `unk_token`.
  const unkTokenId = (pieces ? model.unk_id : tokenizer.model?.unk_token_id) ?? findTokenId('<unk>');
  if (unkTokenId < 0) throw new Error('the vocabulary has no unknown token (model.unk_id, model.unk_token or "<unk>")');
  if (pieces) tokenizer.model = new WordUnigram(pieces, unkTokenId, [...delimiters, ...specialIds.keys()]);
  tokenizer.post_processor = null;

  const cache = new LRUCache<string, readonly number[]>({
    maxSize: MAX_CACHE_SIZE,
    sizeCalculation: (_, word) => word.length + 3,
    memoMethod(word) {
      const { ids } = tokenizer.encode(word);
      return ids.length > 0 ? ids : [unkTokenId];
    },
  });
  return { clsTokenId, sepTokenId, unkTokenId, encode: (word) => cache.memo(word) };
}
