export { copyEncoder, exportTokenizer, saveBundledEncoder, type BundledEncoderOptions } from './bundle.js';
export type { EmbeddingInput, EmbedWordsOptions, WordEmbeddings } from './embed-words.js';
export { Encoder, type EncoderOptions } from './encoder.js';
export type { EncoderReference } from './fetch-encoder.js';
export type { HubOptions } from './hub/index.js';
export type { EncoderConfig } from './model/config.js';
export type { VocabularyOptions } from './tokenizer/vocabulary.js';
