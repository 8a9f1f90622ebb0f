import { documentFromWords, Random } from '@coref/core';
import { keepMentions } from '@coref/core/internal';
import type { Document, Mention } from '@coref/core';

/** Stories in which a verb without a subject refers to the woman, and a noun without an article to the man's thing. */
export function createImplicitCorpus(count: number, seed = 0): Document[] {
  return Array.from({ length: count }, (_, index) => {
    const random = new Random(seed, 'implicit', index);
    const sampleWord = (...words: string[]) => words[random.nextInteger(words.length)];
    const sentences = [[sampleWord('Ada', 'Iris', 'Noor'), 'saw', sampleWord('Bram', 'Omar', 'Theo'), '.']];
    const woman: Mention[] = [{ start: 0, end: 1 }];
    const man: Mention[] = [{ start: 2, end: 3 }];
    while (sentences.length < 6) {
      const start = sentences.flat().length;
      if (random.next() < 0.5) {
        sentences.push([sampleWord('slept', 'left'), '.']);
        woman.push({ start, end: start + 1, kind: 'zero' });
      } else {
        sentences.push(['She', 'took', sampleWord('boat', 'lamp'), '.']);
        woman.push({ start, end: start + 1 });
        man.push({ start: start + 2, end: start + 3, kind: 'attached' });
      }
    }
    return {
      ...documentFromWords(`implicit-${seed}-${index}`, sentences),
      clusters: [{ mentions: woman }, { mentions: man }],
    };
  });
}

export function filterMentions(documents: readonly Document[], isKept: (mention: Mention) => boolean): Document[] {
  return documents.map((document) => ({
    ...document,
    clusters: keepMentions(document.clusters, (mentions) => mentions.filter(isKept)),
  }));
}

/** An `onStep` that throws "interrupted" at its `stepCount`-th call. */
export function interruptAfter(stepCount: number): () => void {
  let callCount = 0;
  return () => {
    if (++callCount === stepCount) throw new Error('interrupted');
  };
}
