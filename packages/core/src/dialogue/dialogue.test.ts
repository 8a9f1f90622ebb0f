import { describe, expect, test } from 'vitest';
import { decodeMarkedText } from '#testing/marked-text';
import { documentFromWords } from '../document/document-from-words.js';
import { classifyPronoun } from '../language/personal-pronouns.js';
import { WordReader } from '../language/word-reader.js';

const linkNothing = { scorePair: () => -5 };

describe('transcripts', () => {
  test.each([
    'Ada: [I] won.\nBo: [I] lost.\nAda: [My] turn.',
    'Ada: [I] won. Bo: [I] lost. Ada: [My] turn.',
    '**Ada:** [I] won.\r\n\r\n**Bo:** [I] lost.\r\n\r\n**ADA:** [My] turn.',
    '(10:02) Ada: [I] won.\n10:03 - Bo: [I] lost.\nAda (10:04): Fine.\nNote: [My] turn.',
  ])('gives each speaker one entity, whatever the scores: %j', async (text) => {
    for (const options of [{}, linkNothing]) {
      expect(await decodeMarkedText(text, options)).toEqual(['Ada: I/My', 'Bo: I']);
    }
  });

  test('links "you" to the other of two speakers, and a name to the speaker that has it', async () => {
    const text = '[Dana]: Are [you] ready, [Victor]?\n[Victor]: [I] am. And [you]?';
    expect(await decodeMarkedText(text)).toEqual(['Dana: Dana/you', 'Victor: you/Victor/Victor/I']);
  });

  test('never links "you" or "she" to the speaker of the turn', async () => {
    expect(await decodeMarkedText('Ada: Do [you] hear [me]? [She] does.\nBo: Yes.\nCy: No.')).toEqual([
      'you/She',
      'Ada: me',
    ]);
  });

  test("gives a label's identifier to its speaker, and merges speakers with one identifier", async () => {
    expect(await decodeMarkedText('{Ada=Q}: [I] won.\nBo: [I] lost.')).toEqual(['Q=Ada: Ada/I', 'Bo: I']);
    expect(await decodeMarkedText('Ada: {I=Q} won.\nBo: {I=Q} lost [my] key.')).toEqual(['Q=Ada: I/I/my']);
  });

  test.each([
    'Pros: [I] like it.\nCons: [I] paid too much.',
    'Ada: [I] won and [I] left.',
    'name: [I] forget\nsize: [I] forget',
    '[Replication]: it copies data.\n[Persistence]: it writes files.',
  ])('finds no speakers in %j', async (text) => {
    expect(await decodeMarkedText(text)).toEqual([expect.not.stringContaining(':')]);
  });
});

describe('emails', () => {
  test('assigns "I" to the sender and "you" to the recipient at each level of quoting', async () => {
    const text = `From: Chen, Sarah <sarah@example.com>\nTo: David Okafor\n\nHi [David], [I] paid [you].
> From: David Okafor <david@example.com>\n> To: sarah@example.com\n>\n> [I] billed [you].\n[My] thanks.`;
    expect(await decodeMarkedText(text)).toEqual(['David Okafor: David/you/I', 'Sarah Chen: I/you/My']);
  });

  test('reads the author of a quoted message from the reply line', async () => {
    const text =
      '[I] agree.\n\nOn 3 May 2021 at 9:00 AM Ada van Dam <ada@example.com> wrote:\n> [I] won.\n>> [I] lost.';
    expect(await decodeMarkedText(text)).toEqual(['I', 'Ada van Dam: I', 'I']);
  });

  test('leaves "you" to the scorer if there are several recipients', async () => {
    const text = 'From: Ada\nTo: bo@example.com, cy@example.com\n\n[I] thank [you].';
    expect(await decodeMarkedText(text)).toEqual(['Ada: I', 'you']);
  });

  test('finds no sender in a line of prose', async () => {
    expect(await decodeMarkedText('From: Paris\n[I] took the train.')).toEqual(['I']);
  });
});

describe('quotations', () => {
  const linkPronouns = {
    scorePair: (...pair: string[]) => (pair.every((text) => /^(I|me|my|yo|ik)$/i.test(text)) ? 9 : -5),
  };

  test.each([
    ['en', '"[I] won," said [Beth]. "[I] lost," [Colin] replied.', ['I/Beth', 'I/Colin']],
    ['en', '[Beth] said: “[I] won.” Then [Colin] added, ‘[I] lost.’', ['Beth/I', 'Colin/I']],
    ['en', '"[I] won," said [Beth]. "It is [my] day."', ['I/Beth/my']],
    ['en', '[I] left. "Help [me]!" [the mayor of [Leeds]] cried.', ['I', 'me/the mayor of Leeds', 'Leeds']],
    ['en', '"[I] won," [I] said. [My] turn.', ['I/I/My']],
    ['en', '"[I] won." [Beth] said nothing.', ['I', 'Beth']],
    ['en', '"[I] won," said [Monday].', ['I', 'Monday']],
    ['es', '«[Yo] pago», dijo [Inés]. «[Yo] no», dijo [Raúl].', ['Yo/Inés', 'Yo/Raúl']],
    ['nl', 'Toen zei [Jan]: „[Ik] kom.” "[Ik] niet," zei [Els].', ['Jan/Ik', 'Ik/Els']],
  ])('assigns "I" to the subject of the speech verb: %s %s', async (lang, text, expected) => {
    expect(await decodeMarkedText(text, { lang, ...linkPronouns })).toEqual(expected);
  });

  test('does not assign a quoted "I" to the speaker of the turn', async () => {
    expect(await decodeMarkedText('Ada: [I] heard. "[I] quit," said [Cy].\nBo: No.', linkPronouns)).toEqual([
      'Ada: I',
      'I/Cy',
    ]);
  });

  test.each([
    ['"[I] trust [you]," [Maria] told [Jonas].', ['I/Maria', 'you/Jonas']],
    ['"[You] owe [me]," said [Beth]. "[I] paid [you]," said [Colin].', ['You/I/Colin', 'me/Beth/you']],
  ])('links "you" to the addressee: %s', async (text, expected) => {
    expect(await decodeMarkedText(text, linkNothing)).toEqual(expected);
  });

  test('separates "you" from the speaker, although it precedes the attribution', async () => {
    expect(await decodeMarkedText('[Beth] sat. "[You] won," [she] said.')).toEqual(['Beth/she', 'You']);
  });
});

test.each([
  ['es', 'zero', 'pago', 'first'],
  ['es', 'zero', 'estudié', 'first'],
  ['es', 'zero', 'tienes', 'second'],
  ['es', 'zero', 'dijo', undefined],
  ['es', 'zero', 'estudió', undefined],
  ['es', 'zero', 'pagamos', undefined],
  ['es', 'zero', 'es', undefined],
  ['ar', 'attached', 'دعمها', 'feminine'],
  ['ar', 'attached', 'بلاده', 'masculine'],
  ['ar', 'attached', 'بلادهم', undefined],
] as const)('classifies the %s %s mention of "%s" as %s', (lang, kind, host, expected) => {
  const reader = new WordReader(documentFromWords('', [[host]]), lang);
  expect(classifyPronoun(reader, { start: 0, end: 1, kind })).toBe(expected);
});
