import fc from 'fast-check';
import { expect, test } from 'vitest';
import { alignMentions } from '../alignment/align-mentions.js';
import { countMetrics } from './count-metrics.js';
import { createDocument } from '../../test/create-document.js';

function listLinks(clusters, isCoreferent) {
  const copies = clusters.flatMap((ids, cluster) => ids.map((id) => ({ id, cluster })));
  const pairs = copies.flatMap((a, i) => copies.slice(i + 1).map((b) => [a, b]));
  return new Set(
    pairs.filter(([a, b]) => (a.cluster === b.cluster) === isCoreferent).map(([a, b]) => String([a.id, b.id].sort())),
  );
}

test('counts the links that the Perl scorer enumerates, with any duplicate mentions', () => {
  const clusters = fc.array(fc.array(fc.nat(7), { minLength: 1, maxLength: 5 }), { maxLength: 5 });
  const property = fc.property(clusters, clusters, (key, response) => {
    const rules = { match: 'exact', singletons: true, zeros: 'linear', reference: 'conll' };
    const alignment = alignMentions(createDocument(key), createDocument(response), rules);
    const counts = countMetrics(alignment, 'conll');
    for (const name of ['links', 'nonLinks']) {
      const [inKey, inResponse] = [alignment.key, alignment.response].map((side) => listLinks(side, name === 'links'));
      const common = [...inKey].filter((link) => inResponse.has(link)).length;
      expect(counts[name]).toEqual([common, inKey.size, common, inResponse.size]);
    }
  });
  fc.assert(property, { seed: 6, numRuns: 1000 });
});
