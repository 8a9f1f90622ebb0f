import { MASK_VALUE } from '@coref/graph';
import type { Feed, Feeds } from '@coref/graph';
import { wordFeedNames } from './cell-attributes.js';
import { countExampleWords } from './example.js';
import type { Example } from './example.js';
import type { ExampleFeeds } from './example-feeds.js';
import type { TeacherFeeds } from './teacher-feeds.js';

/** An example with its feeds. In distillation, every example of a batch has `teacherFeeds`. */
export interface EncodedExample {
  example: Example;
  feeds: ExampleFeeds;
  teacherFeeds?: TeacherFeeds;
}

/** Concatenates the feeds of several examples into those of a loss with `isBatched`, except the token feeds. */
export function collateBatch(batch: readonly EncodedExample[]): Feeds {
  const wordCounts = batch.map(({ example }) => countExampleWords(example));
  const spanCounts = batch.map(({ feeds, teacherFeeds }) => teacherFeeds?.['teacher.kept'].length ?? feeds.keep);
  const cellCounts = batch.map(({ feeds }) => feeds.entities.length);
  const [wordOffsets, spanOffsets, cellOffsets] = [wordCounts, spanCounts, cellCounts].map(computeOffsets);
  const keep = Math.max(...spanCounts);
  const mapSpans = (getValue: (exampleIndex: number, rank: number) => number) =>
    concatenateArrays(spanCounts.map((count, i) => new Int32Array(count).map((_, rank) => getValue(i, rank))));

  const feeds: Record<string, Feed> = {
    keep,
    lossDivisor: wordOffsets[batch.length],
    'examples.cellCount': Math.max(...cellCounts),
    'examples.cellStarts': Int32Array.from(cellOffsets.slice(0, -1)),
    'examples.cellEnds': Int32Array.from(cellOffsets.slice(1)),
    'spans.rankIndices': mapSpans((i, rank) => i * keep + rank),
    'spans.exampleStarts': mapSpans((i) => spanOffsets[i]),
    'spans.exampleEnds': mapSpans((i) => spanOffsets[i + 1]),
    selectorIndex: concatenateArrays(
      batch.map(({ feeds }, i) => new Int32Array(wordCounts[i]).fill(feeds.selectorIndex[0])),
    ),
    selectionMask: concatenateArrays(
      batch.map(({ feeds }, i) => new Float32Array(wordCounts[i]).fill(feeds.selectionMask[0])),
    ),
  };
  for (const name of ['entities', 'detectionMask', 'linkMask', ...wordFeedNames] as const)
    feeds[name] = concatenateArrays(batch.map((each) => each.feeds[name]));
  const teacherFeeds = batch.flatMap((each) => each.teacherFeeds ?? []);
  return teacherFeeds.length > 0 ? { ...feeds, ...collateTeacherFeeds(teacherFeeds, cellOffsets) } : feeds;
}

function collateTeacherFeeds(batch: readonly TeacherFeeds[], cellOffsets: readonly number[]): Feeds {
  const collectFeed = <Name extends keyof TeacherFeeds>(name: Name) => batch.map((feeds) => feeds[name]);
  const kept = concatenateArrays(collectFeed('teacher.kept'), cellOffsets);
  const width = Math.max(...collectFeed('teacher.chosen').map(({ shape }) => shape[1]));
  const padRows = <T extends Int32Array | Float32Array>(name: 'teacher.chosen' | 'teacher.pairs', padded: T) => {
    let start = 0;
    for (const { data, shape } of collectFeed(name))
      for (let i = 0; i < data.length; i += shape[1], start += width) padded.set(data.subarray(i, i + shape[1]), start);
    return { data: padded, shape: [kept.length, width] };
  };
  return {
    'teacher.kept': kept,
    'teacher.mentions': concatenateArrays(collectFeed('teacher.mentions')),
    'teacher.chosen': padRows('teacher.chosen', new Int32Array(kept.length * width)),
    'teacher.pairs': padRows('teacher.pairs', new Float32Array(kept.length * width).fill(MASK_VALUE)),
    'teacher.words': concatenateArrays(collectFeed('teacher.words')),
    'teacher.wordsMask': concatenateArrays(collectFeed('teacher.wordsMask')),
  };
}

/** The exclusive prefix sums of `counts`, followed by their total. */
function computeOffsets(counts: readonly number[]): number[] {
  const offsets = [0];
  for (const count of counts) offsets.push(offsets[offsets.length - 1] + count);
  return offsets;
}

/** Concatenates arrays of one type, and adds `increments[i]` to each value of `parts[i]`. */
function concatenateArrays(parts: readonly (Int32Array | Float32Array)[], increments?: readonly number[]) {
  const offsets = computeOffsets(parts.map(({ length }) => length));
  const result = new (parts[0] instanceof Int32Array ? Int32Array : Float32Array)(offsets[parts.length]);
  parts.forEach((part, index) => {
    result.set(part, offsets[index]);
    if (increments) for (let i = offsets[index]; i < offsets[index + 1]; i++) result[i] += increments[index];
  });
  return result;
}
