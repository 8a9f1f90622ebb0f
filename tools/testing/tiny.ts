/** A small random encoder and a corpus that it can learn, so that tests need no download. */
import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { documentFromWords, Random } from '@coref/core';
import type { Cluster, Document } from '@coref/core';
import { encodeSafetensors } from '@coref/graph';
import { createInitialValues } from '@coref/graph/internal';
import type { Shape, Values } from '@coref/graph';
import type { StageInput } from '@coref/train';

const WOMEN = ['Ada', 'Iris', 'Noor'];
const MEN = ['Bram', 'Omar', 'Theo'];
const THINGS = ['boat', 'lamp', 'kite', 'drum'];
const VERBS = ['saw', 'took', 'sold'];
const OTHER_WORDS = ['she', 'he', 'She', 'He', 'the', 'red', 'slept', 'left', '.'];

export function createTempDirectory(): string {
  return mkdtempSync(join(process.env.COREF_TEST_DIRECTORY ?? tmpdir(), 'coref-'));
}

/** Returns the contents of the files in `directory`, by name. */
export function readFiles(directory: string): Record<string, Buffer> {
  return Object.fromEntries(readdirSync(directory).map((name) => [name, readFileSync(join(directory, name))]));
}

/** Writes a BERT checkpoint of two layers, with a `vocab.txt` that can tokenize any Latin or Arabic word, and returns its directory. */
export function createTinyEncoder({ seed = 0, width = 32, layers = 2, positions = 64 } = {}): string {
  const letters = [...'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZابتثجحخدذرزسشصضطظعغفقكلمنهويةأى'];
  const vocabulary = [
    '[PAD]',
    '[UNK]',
    '[CLS]',
    '[SEP]',
    '[MASK]',
    ...WOMEN,
    ...MEN,
    ...THINGS,
    ...VERBS,
    ...OTHER_WORDS,
  ];
  vocabulary.push(...letters, ...letters.map((letter) => `##${letter}`));

  const weights = new Map<string, Values>();
  const addWeight = (name: string, shape: Shape, deviation: number, mean = 0) => {
    const noise = createInitialValues({ name, shape, initial: { deviation } }, new Random(seed, name));
    weights.set(`bert.${name}`, { data: noise.map((value) => value + mean), shape });
  };
  const addNorm = (name: string) => {
    addWeight(`${name}.LayerNorm.gamma`, [width], 0.05, 1);
    addWeight(`${name}.LayerNorm.beta`, [width], 0.05);
  };
  const addDense = (name: string, outputs: number, inputs: number) => {
    addWeight(`${name}.weight`, [outputs, inputs], 0.5 / Math.sqrt(inputs));
    addWeight(`${name}.bias`, [outputs], 0.05);
  };
  addWeight('embeddings.word_embeddings.weight', [vocabulary.length, width], 1);
  addWeight('embeddings.position_embeddings.weight', [positions, width], 0.1);
  addWeight('embeddings.token_type_embeddings.weight', [2, width], 0.1);
  addNorm('embeddings');
  for (let index = 0; index < layers; index++) {
    const name = `encoder.layer.${index}`;
    for (const part of ['self.query', 'self.key', 'self.value', 'output.dense'])
      addDense(`${name}.attention.${part}`, width, width);
    addDense(`${name}.intermediate.dense`, 2 * width, width);
    addDense(`${name}.output.dense`, width, 2 * width);
    for (const part of ['attention.output', 'output']) addNorm(`${name}.${part}`);
  }

  const directory = createTempDirectory();
  const config = {
    hidden_size: width,
    intermediate_size: 2 * width,
    num_attention_heads: 2,
    num_hidden_layers: layers,
    max_position_embeddings: positions,
    vocab_size: vocabulary.length,
  };
  writeFileSync(join(directory, 'config.json'), JSON.stringify(config));
  writeFileSync(join(directory, 'tokenizer_config.json'), JSON.stringify({ do_lower_case: false }));
  writeFileSync(join(directory, 'vocab.txt'), `${vocabulary.join('\n')}\n`);
  writeFileSync(join(directory, 'model.safetensors'), encodeSafetensors(weights));
  return directory;
}

/** Writes an encoder whose tokenizer.json lower-cases, while its tokenizer_config.json has `do_lower_case: false`. */
export function createConflictingEncoder(): string {
  const directory = createTinyEncoder();
  const tokens = readFileSync(join(directory, 'vocab.txt'), 'utf8').trimEnd().split('\n');
  const vocab = Object.fromEntries(tokens.map((token, id) => [token, id]));
  const definition = {
    added_tokens: [],
    normalizer: { type: 'BertNormalizer', clean_text: true, lowercase: true },
    pre_tokenizer: { type: 'BertPreTokenizer' },
    post_processor: { type: 'BertProcessing', cls: ['[CLS]', 2], sep: ['[SEP]', 3] },
    model: { type: 'WordPiece', vocab, unk_token: '[UNK]', continuing_subword_prefix: '##' },
  };
  writeFileSync(join(directory, 'tokenizer.json'), JSON.stringify(definition));
  return directory;
}

/** Generates documents about one woman, one man and a few objects. A pronoun's gender or a noun determines the entity. */
export function createTinyCorpus(count: number, seed = 0, sentenceCount = 6): Document[] {
  return Array.from({ length: count }, (_, index) => {
    const random = new Random(seed, 'story', index);
    const sampleWord = (words: string[]) => words[random.nextInteger(words.length)];
    const people = [
      [sampleWord(WOMEN), 'She'],
      [sampleWord(MEN), 'He'],
    ];
    const clusters = new Map<string, Cluster>();
    const addMention = (entity: string, start: number, end: number) =>
      clusters.set(entity, { mentions: [...(clusters.get(entity)?.mentions ?? []), { start, end }] });

    let length = 0;
    const sentences = Array.from({ length: sentenceCount }, () => {
      const [name, pronoun] = people[random.nextInteger(2)];
      const words = [clusters.has(name) && random.next() < 0.7 ? pronoun : name];
      addMention(name, length, length + 1);
      if (random.next() < 0.3) words.push(sampleWord(['slept', 'left']));
      else {
        const thing = sampleWord(THINGS);
        words.push(sampleWord(VERBS), 'the', thing);
        addMention(thing, length + 2, length + 4);
      }
      length += words.push('.');
      return words;
    });
    return { ...documentFromWords(`story-${seed}-${index}`, sentences), clusters: [...clusters.values()] };
  });
}

export const tinyArchitecture: NonNullable<StageInput['architecture']> = {
  tuning: { method: 'adapters', layers: 1, rank: 4 },
  maxSpanWidth: 4,
  featureSize: 4,
  mentionLayers: [32],
  boundaryRank: 8,
  spanSize: 32,
  pairLayers: [32],
  coarseRank: 8,
};

/** Returns a recipe that learns the tiny corpus in a second or two. */
export function createTinyStage(encoder: string, changes: Partial<StageInput> = {}): StageInput {
  return {
    encoder,
    architecture: tinyArchitecture,
    corpora: [{ name: 'stories', train: createTinyCorpus(24), dev: createTinyCorpus(6, 1), scheme: 'full' }],
    epochs: 8,
    learningRate: { encoder: 2e-3, heads: 1e-2 },
    dropout: { encoder: 0.05, heads: 0.05 },
    ...changes,
  };
}
