/** Recall's numerator and denominator, then precision's. Corpus counts are sums of document counts. */
export type RatioCounts = [number, number, number, number];

const COUNT_NAMES = ['mentions', 'muc', 'bcub', 'ceafm', 'ceafe', 'lea', 'links', 'nonLinks'] as const;

/** The sufficient statistics of a report. `links` and `nonLinks` are BLANC's two classes. */
export type Counts = Record<(typeof COUNT_NAMES)[number], RatioCounts>;

export function sumCounts(all: Iterable<Counts>): Counts {
  const total = Object.fromEntries(COUNT_NAMES.map((name) => [name, [0, 0, 0, 0]])) as Counts;
  for (const counts of all) {
    for (const name of COUNT_NAMES) for (let i = 0; i < 4; i++) total[name][i] += counts[name][i];
  }
  return total;
}
