import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { ModelError } from '@coref/core';
import { decodePieces, encodePieces, listPieces, packPieces } from './pieces.js';
import type { EncodedPieces } from './pieces.js';

/** The key is a symbol, so that `JSON.stringify` omits the property. */
const CONFIG_CONFLICT = Symbol('configConflict');

/** The fields of tokenizer.json that this package accesses. `@huggingface/tokenizers` parses the others. */
export interface Definition {
  added_tokens: { id: number; content: string; special?: boolean; normalized?: boolean }[];
  normalizer: object | null;
  pre_tokenizer: { type: string; add_prefix_space?: boolean } | null;
  post_processor: object | null;
  model: {
    type?: string;
    vocab: [string, number][] | Record<string, number>;
    unk_id?: number;
    /** BPE merge rules, as pairs or as space-separated strings. */
    merges?: (string | [string, string])[];
    [key: string]: unknown;
  };
  /** In a bundle, the whole SentencePiece vocabulary. `model.vocab` then contains only the first piece. */
  coref_pieces?: EncodedPieces;
  [CONFIG_CONFLICT]?: boolean;
}

type TokenSetting = string | { content: string } | null;

interface BertSettings extends Partial<Record<`${'unk' | 'cls' | 'sep'}_token`, TokenSetting>> {
  do_lower_case?: boolean;
  strip_accents?: boolean | null;
  tokenize_chinese_chars?: boolean;
  word_tokenizer_type?: string;
  added_tokens_decoder?: Record<string, Omit<Definition['added_tokens'][number], 'id'>>;
}

/** A checkpoint needs `tokenizer.json`, or `vocab.txt` with `tokenizer_config.json`. */
export const tokenizerFiles: { required: string[]; optional: string[] } = {
  required: [],
  optional: ['tokenizer.json', 'vocab.txt', 'tokenizer_config.json'],
};

export interface DefinitionOptions {
  /** True keeps the normalizer of `tokenizer.json` where `tokenizer_config.json` contradicts it. */
  ignoreTokenizerConfig?: boolean;
}

export async function readDefinition(directory: string, options: DefinitionOptions = {}): Promise<Definition> {
  const [definitionPath, vocabularyPath, configPath] = tokenizerFiles.optional.map((name) => join(directory, name));
  if (existsSync(definitionPath)) {
    const definition = await readTextFile(definitionPath, parseObject<Definition>);
    if (!isBertNormalizer(definition.normalizer) || !existsSync(configPath)) return definition;
    const normalizer = applyBertSettings(
      definition.normalizer,
      await readTextFile(configPath, parseObject<BertSettings>),
    );
    if (isDeepStrictEqual(normalizer, definition.normalizer)) return definition;
    return { ...definition, ...(!options.ignoreTokenizerConfig && { normalizer }), [CONFIG_CONFLICT]: true };
  }
  // `do_lower_case` cannot be inferred from vocab.txt, so tokenizer_config.json is required.
  if (!existsSync(vocabularyPath) || !existsSync(configPath)) {
    throw new ModelError(`${directory} has neither tokenizer.json nor vocab.txt with tokenizer_config.json.`);
  }
  const bert = await readTextFile(configPath, parseObject<BertSettings>);
  if ((bert.word_tokenizer_type ?? 'basic') !== 'basic') {
    throw new ModelError(
      `${configPath}: word_tokenizer_type: expected "basic"; received "${bert.word_tokenizer_type}"`,
    );
  }
  return readTextFile(vocabularyPath, (text) => createBertDefinition(text.trimEnd().split(/\r\n?|\n/), bert));
}

/** Whether the files that `definition` was read from contradict each other. */
export function hasConfigConflict(definition: Definition): boolean {
  return definition[CONFIG_CONFLICT] === true;
}

function isBertNormalizer(normalizer: object | null | undefined): normalizer is object {
  return (normalizer as { type?: string } | null | undefined)?.type === 'BertNormalizer';
}

/** Explicit settings in `tokenizer_config.json` override the normalizer's, as in `BertTokenizerFast`. */
function applyBertSettings(normalizer: object, settings: BertSettings): object {
  const overrides = {
    lowercase: settings.do_lower_case ?? undefined,
    strip_accents: settings.strip_accents,
    handle_chinese_chars: settings.tokenize_chinese_chars ?? undefined,
  };
  return { ...normalizer, ...Object.fromEntries(Object.entries(overrides).filter(([, value]) => value !== undefined)) };
}

/** Moves a SentencePiece vocabulary into `coref_pieces`. */
export function compactDefinition(definition: Definition): Definition {
  const { model } = definition;
  if (!Array.isArray(model.vocab)) return definition;
  return {
    ...definition,
    model: { ...model, vocab: model.vocab.slice(0, 1) },
    coref_pieces: encodePieces(packPieces(model.vocab)),
  };
}

/** The inverse of `compactDefinition`, which gives a standard tokenizer.json. */
export function expandDefinition({ coref_pieces: encoded, ...definition }: Definition): Definition {
  return encoded
    ? { ...definition, model: { ...definition.model, vocab: listPieces(decodePieces(encoded)) } }
    : definition;
}

async function readTextFile<T>(path: string, parse: (text: string) => T): Promise<T> {
  try {
    return parse(new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path)));
  } catch (cause) {
    throw new ModelError(`Cannot read ${path}: ${(cause as Error).message}`, { cause });
  }
}

function parseObject<T>(text: string): T {
  const value: unknown = JSON.parse(text);
  if (typeof value !== 'object' || !value || Array.isArray(value)) throw new Error('expected a JSON object');
  return value as T;
}

/** Converts a vocab.txt to a definition, with the defaults of `BertTokenizerFast`. */
function createBertDefinition(lines: string[], settings: BertSettings): Definition {
  const vocab = Object.fromEntries(lines.map((line, id) => [line.trimEnd(), id]));
  const [unk, cls, sep] = (['unk', 'cls', 'sep'] as const).map((role) => {
    const setting = settings[`${role}_token`] ?? `[${role.toUpperCase()}]`;
    const content = typeof setting === 'string' ? setting : setting.content;
    if (!Object.hasOwn(vocab, content)) throw new Error(`${role}_token "${content}" is not in the vocabulary`);
    return [content, vocab[content]] as const;
  });
  return {
    added_tokens: Object.entries(settings.added_tokens_decoder ?? {}).map(([id, token]) => ({ ...token, id: +id })),
    normalizer: applyBertSettings(
      { type: 'BertNormalizer', clean_text: true, handle_chinese_chars: true, lowercase: true },
      settings,
    ),
    pre_tokenizer: { type: 'BertPreTokenizer' },
    post_processor: { type: 'BertProcessing', cls, sep },
    model: {
      type: 'WordPiece',
      vocab,
      unk_token: unk[0],
      continuing_subword_prefix: '##',
      max_input_chars_per_word: 100,
    },
  };
}
