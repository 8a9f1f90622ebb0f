/**
 * Measures how many of a clean text's links remain when the text is saved in other ways.
 * Usage: npx tsx tools/bench/text-variants.ts MODEL DOCUMENT_COUNT CORPUS...
 */
import { loadScorer, resolveWith, type Resolution } from '@coref/resolver';
import { readRunningTexts } from '../testing/running-text.js';

const MAX_CHARACTERS = 2500;
const wrapLines = (text: string, separator: string): string =>
  text.replace(/(\S.{0,70}\S|\S+)(?: +|(?=\n)|$)/g, `$1${separator}`);

const VARIANTS: Record<string, (text: string) => string> = {
  'soft hyphens': (text) => text.replace(/(?<=\p{L}{2}[aeiou])(?=\p{L}{3})/gu, '\u00ad'),
  wrapped: (text) => wrapLines(text, '\n'),
  'wrapped, with blank lines': (text) => wrapLines(text, '\n\n'),
  'upper case': (text) => text.toUpperCase(),
};

/** Each mention's link to the previous one of its cluster, and all pairs. Offsets count visible characters only. */
function listLinks({ text, clusters }: Resolution): { adjacent: string[]; pairs: Set<string> } {
  const countVisible = (offset: number): number => text.slice(0, offset).replace(/[\s\u00ad]/g, '').length;
  const keys = clusters.map(({ mentions }) =>
    mentions.map(({ start, end, kind }) => `${countVisible(start)}-${countVisible(end)}${kind ?? ''}`),
  );
  return {
    adjacent: keys.flatMap((cluster) => cluster.slice(1).map((key, index) => `${cluster[index]} ${key}`)),
    pairs: new Set(
      keys.flatMap((cluster) => cluster.flatMap((first) => cluster.map((second) => `${first} ${second}`))),
    ),
  };
}

const [model, documentCount, ...corpora] = process.argv.slice(2);
const scorer = await loadScorer({ model });
for (const corpus of corpora) {
  const documents = await readRunningTexts(corpus);
  const stride = Math.max(Math.floor(documents.length / Number(documentCount)), 1);
  const texts = documents
    .filter((_, index) => index % stride === 0)
    .slice(0, Number(documentCount))
    .map(({ text, words, sentences }) => {
      const ends = sentences.map(({ end }) => words[end - 1].end);
      return text.slice(
        0,
        ends.findLast((end) => end <= MAX_CHARACTERS),
      );
    });
  const keptCounts = new Map<string, number>();
  let linkCount = 0;
  for (const text of texts) {
    const { adjacent } = listLinks(await resolveWith(scorer, text));
    linkCount += adjacent.length;
    for (const [name, transform] of Object.entries(VARIANTS)) {
      const { pairs } = listLinks(await resolveWith(scorer, transform(text)));
      keptCounts.set(name, (keptCounts.get(name) ?? 0) + adjacent.filter((link) => pairs.has(link)).length);
    }
  }
  console.log(`${corpus}: ${texts.length} documents, ${linkCount} links`);
  for (const [name, count] of keptCounts) console.log(`  ${name}: ${((100 * count) / linkCount).toFixed(1)}% kept`);
}
