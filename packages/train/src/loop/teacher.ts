import { InputError, createLruCache } from '@coref/core';
import type { Document, ScorerCache, Span } from '@coref/core';
import type { Window } from '@coref/encoder/internal';
import { average } from '@coref/ensemble';
import { SpanModel } from '@coref/span-model';
import type { Teacher } from '@coref/span-model/internal';
import { hashModels } from '../checkpoint/fingerprint.js';
import type { Stage } from '../recipe/stage-schema.js';

export interface StageTeacher extends Teacher {
  release(): Promise<void>;
}

/** Combines `members` into the teacher of a stage. Without members there is none. */
export function createTeacher(
  members: readonly SpanModel[],
  { wordVectorLoss }: Pick<Stage, 'wordVectorLoss'>,
): StageTeacher | undefined {
  if (members.length === 0) return undefined;
  const key = [hashModels(members), ...members.map(({ precision }) => precision)].join('/');
  if (!wordVectorLoss) return averageMembers(members, key);

  if (members.length > 1)
    throw new InputError(`wordVectorLoss requires a teacher that is one model, but it has ${members.length} members`);
  const model = new WordVectorTeacher(members[0].manifest, members[0].weights, members[0].encoder);
  const computeFeeds = (document: Document, range: Span, cache: ScorerCache) =>
    model.computeRangeVectors(document, range, cache, key);
  return { ...averageMembers([model], key), wordVectors: { size: model.encoder.config.width, compute: computeFeeds } };
}

function averageMembers(members: readonly SpanModel[], key: string): StageTeacher {
  const mean = average(members);
  return {
    key,
    decoding: mean.decoding,
    open: (...args) => mean.open(...args),
    async release() {
      for (const member of members) await member.release();
    },
  };
}

/** A model that keeps its latest word vectors, so that one encoder pass serves both its scores and the regression. */
class WordVectorTeacher extends SpanModel {
  readonly #recentVectors = createLruCache();

  override embedWindow(window: Window, cache?: ScorerCache): Promise<Float32Array> {
    return this.#recentVectors.get(getWindowKey(window), () => super.embedWindow(window, cache));
  }

  /** [words in `range`, width]. They are stored in `cache` under `modelKey`. */
  async computeRangeVectors(
    document: Document,
    { start, end }: Span,
    cache: ScorerCache,
    modelKey: string,
  ): Promise<Float32Array> {
    const { width } = this.encoder.config;
    const result = new Float32Array((end - start) * width);
    for (const window of this.encoder.splitIntoWindows(document, this.manifest.architecture.windowTokens)) {
      if (window.end <= start || window.start >= end) continue;
      const vectors = await cache.get(`${modelKey}/${getWindowKey(window)}`, () => this.embedWindow(window, cache));
      const first = Math.max(window.start, start);
      const overlap = vectors.subarray((first - window.start) * width, (end - window.start) * width);
      result.set(overlap, (first - start) * width);
    }
    return result;
  }
}

function getWindowKey({ ids, first, last }: Window): string {
  return [ids, first, last].join('/');
}
