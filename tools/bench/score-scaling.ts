// How the time of `coref score` grows with ten times the input, as many documents and as one. Build first.
import { join } from 'node:path';
import { writeDocuments } from '@coref/conll-io';
import { documentFromWords, Random, type Cluster, type Document } from '@coref/core';
import { COREF_COMMAND, HARDWARE, TEMP_DIRECTORY, timeProcess } from './utils/timing.js';

const BASE_WORD_COUNT = 100_000;
const SENTENCE_LENGTH = 20;

/**
 * A key with a mention every five words and a few very large clusters, and a response that puts a fifth of the
 * mentions in a random cluster. That joins most clusters into one component, which is the worst case for CEAF.
 */
function createKeyAndResponse(id: string, words: number): Document[] {
  const random = new Random(id, words);
  const sentence = Array.from({ length: SENTENCE_LENGTH }, (_, index) => `w${index}`);
  const document = documentFromWords(id, new Array(words / SENTENCE_LENGTH).fill(sentence));
  const [key, response] = [0, 1].map(() => Array.from({ length: words / 20 }, (): Cluster => ({ mentions: [] })));
  const sampleClusterIndex = (): number => Math.floor(random.next() ** 3 * key.length);
  for (let start = 0; start < words; start += 5) {
    const cluster = sampleClusterIndex();
    key[cluster].mentions.push({ start, end: start + 2, head: start + 1 });
    const end = start + (random.next() < 0.1 ? 3 : 2);
    response[random.next() < 0.2 ? sampleClusterIndex() : cluster].mentions.push({ start, end, head: start + 1 });
  }
  return [key, response].map((all) => ({ ...document, clusters: all.filter(({ mentions }) => mentions.length > 0) }));
}

async function timeScoring(words: number, documentWords: number, format: string, match: string): Promise<number> {
  const pairs = Array.from({ length: words / documentWords }, (_, index) =>
    createKeyAndResponse(`d${index}`, documentWords),
  );
  const files = ['key', 'response'].map((name) => join(TEMP_DIRECTORY, `${name}.${format}`));
  for (const [side, file] of files.entries())
    await writeDocuments(
      file,
      pairs.map((sides) => sides[side]),
    );
  return timeProcess([...COREF_COMMAND, 'score', ...files, '--match', match], 1).seconds;
}

console.log(`${HARDWARE}; ${BASE_WORD_COUNT} words, then ${10 * BASE_WORD_COUNT}`);
for (const [format, match] of [
  ['conll', 'exact'],
  ['conllu', 'head'],
]) {
  for (const isSingleDocument of [false, true]) {
    const times: number[] = [];
    for (const words of [BASE_WORD_COUNT, 10 * BASE_WORD_COUNT])
      times.push(await timeScoring(words, isSingleDocument ? words : 2000, format, match));
    const figures = `${times.map((time) => `${time.toFixed(2)} s`).join(', ')}: ${(times[1] / times[0]).toFixed(1)} times`;
    console.log(
      `${format}, ${match} match, ${isSingleDocument ? 'one document' : 'documents of 2000 words'}: ${figures}`,
    );
  }
}
