/**
 * Runs the model-labelled cases of tools/fixtures/linking/cases.jsonl, and lists the expectations that fail.
 *
 *     npx tsx tools/figures/linking/cases.ts [--model MODEL]
 */
import { parseArgs } from 'node:util';
import { defaultModel } from '@coref/models';
import { loadScorer } from '@coref/resolver';
import { listCaseFailures, readLinkingCases } from '../../testing/linking-cases.js';

const { values } = parseArgs({ options: { model: { type: 'string', default: defaultModel } } });
const scorer = await loadScorer({ model: values.model });
const cases = readLinkingCases();
let passedCount = 0;
for (const linkingCase of cases) {
  const failures = await listCaseFailures(scorer, linkingCase);
  if (failures.length === 0) passedCount++;
  else console.log(`${linkingCase.kind}: ${JSON.stringify(linkingCase.text)}\n  ${failures.join('\n  ')}`);
}
console.log(`${passedCount} of ${cases.length} cases pass`);
