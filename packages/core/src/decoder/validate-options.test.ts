import { expect, it } from 'vitest';
import { createRuleScorer } from '#testing/rule-scorer';
import { documentFromWords } from '../document/document-from-words.js';
import { documentFromText } from '../text/document-from-text.js';
import { decode } from './decode.js';
import type { DecodeOptions } from './decode.js';

const scorer = createRuleScorer({ mention: () => 1, pair: () => 1 });
const document = documentFromWords('story', [['Ada', 'slept']]);

it.each([
  [{ mentions: [{ start: 2, end: 3 }] }, 'Mention [2, 3) is out of range in document "story" (wordCount=2)'],
  [{ mentions: [{ start: -1, end: 1 }] }, 'Mention [-1, 1)'],
  [{ mentions: [{ start: 1, end: 1 }] }, 'Mention [1, 1)'],
  [{ mentions: [{ start: 0, end: 1, kind: 'Zero' }] }, 'expected kind "zero" or "attached"'],
  [{ pruning: 'Positive' }, 'pruning: expected "positive" or "top", received "Positive"'],
  [{ link: 'cluster' }, 'link: expected'],
  [{ threshold: 50 }, 'threshold: expected a number from 0 to 1, received 50'],
  [{ maxSpanWidth: 0 }, 'maxSpanWidth'],
  [{ antecedents: 0 }, 'antecedents'],
  [{ spansPerWord: NaN }, 'spansPerWord'],
  [{ blockWords: 0 }, 'blockWords'],
  [{ mentions: 'Ada' }, 'mentions: expected an array of spans, received "Ada"'],
])('rejects %j', async (options, message) => {
  await expect(decode(scorer, document, options as DecodeOptions)).rejects.toThrow(message);
});

it('names an argument of the wrong type', async () => {
  await expect(decode(scorer, 'Ada slept' as never)).rejects.toThrow('document: expected a Document');
  await expect(decode(undefined as never, document)).rejects.toThrow('scorer: expected a Scorer, received undefined');
  expect(() => documentFromText('Ada slept', undefined as never)).toThrow(
    'text: expected a string, received undefined',
  );
  expect(() => documentFromWords('', ['Ada', 'slept'] as never)).toThrow('received ["Ada", "slept"]');
});
