import { documentFromText, InputError } from '@coref/core';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseAnnotatedText } from '#testing/parse-annotated-text';
import { nameCluster } from '../naming/select-name.js';
import { originalSpan } from './edits.js';
import { rewriteDocument } from './rewrite-document.js';

const rewriteText = (text, options = {}) => rewriteDocument(parseAnnotatedText(text, options.lang), options).text;

describe('English', () => {
  test.each([
    ['{1:John} sold {1:his} house.', "John sold John's house."],
    [
      '{1:The pilot} waved. We thanked {1:her}. {1:She} left.',
      'The pilot waved. We thanked the pilot. The pilot left.',
    ],
    ['We met {1:the pilot}. {1:Her} plane was red.', "We met the pilot. The pilot's plane was red."],
    ['{1:Mary} sold {1:her} house, and we paid {1:her} for it.', "Mary sold Mary's house, and we paid Mary for it."],
    ['{1:Mary} gave {2:{1:her} keys} to us.', "Mary gave Mary's keys to us."],
    ['{1:Mary} came and we gave {1:her} {2:flowers}.', 'Mary came and we gave Mary flowers.'],
    ['{1:Mary} came and we gave {2:{1:her} time} to think.', 'Mary came and we gave Mary time to think.'],
    ['{1:Acme} is {1@0.6:a bank}. {1:It} is old.', 'Acme is a bank. Acme is old.'],
    ['{1:Acme} grew. {1@0.6:The bank} hired. {1:It} is old.', 'Acme grew. The bank hired. The bank is old.'],
    ['{1:The {1:Senate}} met. {1:It} voted.', 'The Senate met. The Senate voted.'],
    [
      '{1:Senators} met. {1:They} voted. {1:Young Senators} left.',
      'Senators met. Senators voted. Young Senators left.',
    ],
    ['{1:The United States} grew. {1:It} is big.', 'The United States grew. The United States is big.'],
    ['{1:Mary} asked, so they let {1:her} stay.', 'Mary asked, so they let Mary stay.'],
    ['{1:Mary} left. We never saw {1:her} angry.', 'Mary left. We never saw Mary angry.'],
    ['{1:Mary} left. We saw {2:{1:her} car}.', "Mary left. We saw Mary's car."],
    ['{1:The boys} ran. {1:They} lost {1:their} ball.', "The boys ran. The boys lost the boys' ball."],
    ['{1:Ann and Bob} say {1:they} like {1:their} flat.', "Ann and Bob say Ann and Bob like Ann and Bob's flat."],
    ['{1:James} says the hat is {1:his}.', "James says the hat is James's."],
    ['{1:iPhone} sales rose. {1:It} is popular.', 'iPhone sales rose. iPhone is popular.'],
    ['{1:npm} is old. {1:It} is popular.', 'npm is old. npm is popular.'],
    ['{1:French police} came. We thanked {1:them}.', 'French police came. We thanked French police.'],
    ["{1:John's car} broke, so we towed {1:it}.", "John's car broke, so we towed John's car."],
    ['{1:John} met {2:{1:his} aunt}. {2:She} smiled.', "John met John's aunt. John's aunt smiled."],
    ['{1:The man who lost {1:his} hat} left.', "The man who lost the man's hat left."],
    ['After {1:he} won, {1:John} left.', 'After John won, John left.'],
    ['{1:A man} came. {1:He} sat down.', 'A man came. The man sat down.'],
    ['We saw {1:three men}. {1:They} ran.', 'We saw three men. The three men ran.'],
    ["{1:Wendy's} raised {1:its} prices. {1:It} grew.", "Wendy's raised Wendy's prices. Wendy's grew."],
    ["{1:Ann} spoke. {1:She}'s tired and {1:she}’ll quit.", 'Ann spoke. Ann is tired and Ann will quit.'],
    ["{1:Ann} spoke. {1:She}'s never been here.", 'Ann spoke. Ann has never been here.'],
    ["{1:Ann} spoke. {1:She}'s sold the car.", 'Ann spoke. Ann has sold the car.'],
    ["{1:Ann} said {1:she}'d left and {1:she}'d return.", 'Ann said Ann had left and Ann would return.'],
    ["{1:The boys} say {1:they}'re late.", 'The boys say the boys are late.'],
    [
      '{1:The bridge} is new. {1:It} is expected to open soon.',
      'The bridge is new. The bridge is expected to open soon.',
    ],
    ['"{1:I} am late," said {1:John}.', '"John is late," said John.'],
  ])('rewrites %s', (text, expected) => expect(rewriteText(text)).toBe(expected));

  test.each([
    ['{1:I} pushed the fix.', 'Ann pushed the fix.'],
    ['{1:I} really like {1:my} job.', "Ann really likes Ann's job."],
    ["{1:I} don't know, but {1:I}'ve tried.", "Ann doesn't know, but Ann has tried."],
    ["{1:I}'m here and {1:I}'ll wait.", 'Ann is here and Ann will wait.'],
    ['{1:I} always\nworry.', 'Ann always\nworries.'],
    ['{1:I} need that, so call {1:me}.', 'Ann needs that, so call Ann.'],
    ['Do {1:I} pay? How can {1:I} help?', 'Does Ann pay? How can Ann help?'],
    ['{1:I} live here and work there.', undefined],
    ['{1:I} hurt {1:myself}.', undefined],
    ['{1:I} put {1:my} bag there.', undefined],
    ['Bob and {1:I} live here.', undefined],
    ['{1:I} am {1:Ann}.', undefined],
    ['{1:My} name is Ann.', undefined],
  ])("handles a speaker's %s", (text, expected) => {
    const document = parseAnnotatedText(text, 'en');
    Object.assign(document.clusters[0], { name: 'Ann', speaker: 'Ann' });
    expect(rewriteDocument(document, { lang: 'en' }).text).toBe(expected ?? document.text);
  });
});

describe('Spanish and Dutch', () => {
  test.each([
    ['Llegó {1:Inés} y hablé con {1:ella}.', 'Llegó Inés y hablé con Inés.'],
    ['{1:El alcalde} llegó y hablamos de {1:él}.', 'El alcalde llegó y hablamos del alcalde.'],
    ['Vimos {1:El Greco}. A {1:él} le gusta.', 'Vimos El Greco. A El Greco le gusta.'],
    ['{1:Inés} llegó. {2:{1:Su} padre} es médico.', 'Inés llegó. El padre de Inés es médico.'],
    ['{1:El rey} habló de {2:{1:su} nuevo libro}.', 'El rey habló del nuevo libro del rey.'],
    ['{1:Inés} vendió {2:{1:sus} acciones} por poco.', 'Inés vendió las acciones de Inés por poco.'],
    ['{1:Clara Soto} nació en Lima. {1z:Estudió} derecho.', 'Clara Soto nació en Lima. Clara Soto estudió derecho.'],
    ['{1:Clara} lo sabe. Tampoco se lo {1z:dijo} a Luis.', 'Clara lo sabe. Clara tampoco se lo dijo a Luis.'],
    ['{1:Los vecinos} dicen que no {1z:han} votado.', 'Los vecinos dicen que los vecinos no han votado.'],
    ['Llegó {1:una jueza}. "Es tarde", {1z:dijo}.', 'Llegó una jueza. "Es tarde", dijo la jueza.'],
    ['{1:Jan} zei dat {1:hij} {1:zijn} fiets zocht.', 'Jan zei dat Jan Jans fiets zocht.'],
    ['{1:Anna} komt met {1:haar} fiets naar huis.', "Anna komt met Anna's fiets naar huis."],
    ['Er zijn {1:drie gasten} en ik zie {1:hen} niet.', 'Er zijn drie gasten en ik zie de drie gasten niet.'],
    ['{1:Kees} zoekt {1:zijn} fiets.', "Kees zoekt Kees' fiets."],
    ['{1:De bakker} kwam en ik zag {1:haar} niet.', 'De bakker kwam en ik zag de bakker niet.'],
    [
      '{1:Luis} llegó a la casa de los abuelos con {2:{1:su} hermana}. {3:Mary} stayed. {3:She} was ill in the end.',
      'Luis llegó a la casa de los abuelos con la hermana de Luis. Mary stayed. Mary was ill in the end.',
    ],
  ])('rewrites %s', (text, expected) => expect(rewriteText(text)).toBe(expected));
});

test.each([
  ['no-name', 'Dear {1:Ann}, "{1:I} will return" is a famous line.'],
  ['no-name', '{1:He} sold {1:his} house.'],
  ['no-name', 'They want {1:to raise taxes}, and {1:it} is unwise.'],
  ['no-name', '{1:She} was tired. {1:Ann} left.'],
  ['no-name', 'I like {1:my aunt}.\n\nBob: {1:She} is kind.'],
  ['no-name', '{1:Een man} kwam en ik zag {1:hem} niet.'],
  ['non-referential', '{1:No pupil} said that {1:she} had cheated.'],
  ['non-referential', '{1:Only one pupil} said that {1:she} passed.'],
  ['non-referential', '{1:All pupils} must bring {1:their} books.'],
  ['non-referential', '{1:Ann or Bob} will bring {1:their} car.'],
  ['non-referential', "{1:The plan} failed. That's {1:it}."],
  ['no-name', '{1:John resigned}. {1:It} shocked us.'],
  ['no-name', '{1:A Tale of Two Cities} is long. We like {1:it}.'],
  ['grammar', "{1:Ann} is here, isn't {1:she}?"],
  ['protected', '{1:Ann} left. See [{1:her}].\n\n[her]: https://example.org'],
  ['other-item', 'a) {1:Alpha} is old\nb) Beta: {1:it} is new'],
  ['non-referential', '{1:Nobody} said that {1:he} was guilty.'],
  ['non-referential', '{1:Every guest} must show {1:his} ticket.'],
  ['non-referential', '{1:The owner of each dog} paid {1:his} fee.'],
  ['non-referential', '{1:Cada alumno} trae {2:{1:su} libro} para la clase.'],
  ['non-referential', '{1:Niemand} zei dat {1:hij} het wist.'],
  ['non-referential', '{1:The test} starts soon. {1:It} is wise to be early.'],
  ['non-referential', '{1:The plan} failed. {1:It} seems that we lost.'],
  ['non-referential', '{1:The match} ended, and {1:it} was raining.'],
  ['non-referential', 'Who took {1:the cake}? {1:It} was the dog.'],
  ['non-referential', '{1:The noise} makes {1:it} hard to sleep.'],
  ['low-confidence', '{1:John} met Bill. {1@0.5:He} smiled. {1@0.99:He} left.'],
  ['low-confidence', '{1:Inés} llegó a la casa con {2:{1@0.92:su} padre}.'],
  ['repetition', '{1:Ann} waved, and {1:she} is {1:Ann Lee}.'],
  ['grammar', "{1:John} says {1:he}'s finished."],
  ['grammar', '{1:The firm} says {1:they} are late.'],
  ['grammar', '{1:Mary} came and we gave {2:{1:her} books} away.'],
  ['low-confidence', '{1:York} is old. {1:York} Minster is older. {1:It} has a crypt.'],
  ['no-name', '{1:Ann} waved. {1:I} waved back.'],
  ['grammar', '{1:Mary} came and we saw {2:{1:her} duck}.'],
  ['grammar', '{1:Mary} came and we took {1:her} back.'],
  ['grammar', '{1:A pupil} brings {1:his} or {1:her} pen.'],
  ['grammar', '{1:John} met {2:Bill} and {1:{2:he}} left.'],
  ['grammar', '{1:Inés} vendió {2:{1:su} casa de Lima} y {1:la} vimos con {1:ella} misma.'],
  ['grammar', '{1:Inés}, por {2:{1:su} parte}, llamó a {3:{1:su} colega}.'],
  ['grammar', '{1:Inés} llegó y {1z:comió} con el jefe. "{1z:Estoy} bien", dijo. ¿Qué {1z:dijo}?'],
  ['grammar', '{1:El equipo} llegó. {1z:Ganaron} la copa.'],
  ['grammar', '{1:De bakker} zoekt {1:zijn} fiets.'],
  ['grammar', '{1:Anna} weet dat hij {1:haar} zag.'],
  ['grammar', '{1:Anna} weet dat het voor {1:haar} ingericht wordt.'],
  ['protected', '{1:The cache} is fast.\n\n```\nuse {1:it} here\n```'],
  ['protected', '{1:The cache} is fast.\n\n    for {1:it} in items:\n        pass'],
  ['protected', '{1:The cache} is fast. Call `{1:it}` or say "{1:it}".'],
  ['protected', '{1:The cache} is in /srv/{1:it}/data and <a title="use {1:it} now">here</a>.'],
  ['protected', '{1:The cache} is fast.\nfor (const {1:it} of items) run(x);'],
  ['other-item', '| A | B |\n|---|---|\n| {1:Alpha} | old |\n| Beta | {1:It} is new |'],
  ['other-item', '{1:Alpha} is old.\n\n| A | B |\n|---|---|\n| Beta | {1:It} is new |'],
  ['other-item', '{1:Alpha}\told\nBeta\t{1:It} is new'],
  ['other-item', '- {1:Alpha} is old\n- Beta is not. {1:It} is new'],
  ['other-item', '• {1:Alpha} is old\n• {1:It} is new'],
  ['other-item', '{1:Alpha} is old.\n\n1. Beta: {1:it} is new'],
])('skips as %s: %j', (reason, text) => {
  const document = parseAnnotatedText(text);
  const { text: rewritten, edits, skipped } = rewriteDocument(document);
  expect([rewritten, edits]).toEqual([document.text, []]);
  expect([...new Set(skipped.map((mention) => mention.reason))]).toEqual([reason]);
});

test.each([
  ['| A | B |\n|---|---|\n| {1:Alpha} | {1:It} is old |', '| A | B |\n|---|---|\n| Alpha | Alpha is old |'],
  ['{1:Alpha} is good:\n\n- {1:It} is fast\n- We use {1:it}', 'Alpha is good:\n\n- Alpha is fast\n- We use Alpha'],
  ['- {1:Alpha}\n  - {1:It} is fast', '- Alpha\n  - Alpha is fast'],
  ['`{1:parse}` is slow. {1:It} allocates.', '`parse` is slow. `parse` allocates.'],
  ['\t{1:Ann} left, sadly.\n\n\t{1:She} wept.', '\tAnn left, sadly.\n\n\tAnn wept.'],
])('rewrites within the structure of %j', (text, expected) => expect(rewriteText(text, { lang: 'en' })).toBe(expected));

test('a long name is shortened if the text has a short form, and otherwise inserted once', () => {
  const name = 'Maria Luisa Teresa Ortega Vidal';
  const pronouns = ' {1:She} sang.'.repeat(19);
  expect(rewriteText(`{1:${name}} came. {1:Ortega} sat.${pronouns}`)).toBe(
    `${name} came. Ortega sat.${' Ortega sang.'.repeat(19)}`,
  );
  expect(rewriteText(`{1:${name}} came.${pronouns}`)).toBe(`${name} came. ${name} sang.${' She sang.'.repeat(18)}`);
});

test("a cluster's given name is the one written", () => {
  const document = parseAnnotatedText('{1:Ann} left. {1:She} was tired.');
  document.clusters[0].name = 'Ann Smith';
  expect(rewriteDocument(document).text).toBe('Ann left. Ann Smith was tired.');
});

test('the threshold applies from the last occurrence of the name', () => {
  const text = '{1:John} met Bill. {1@0.5:He} smiled. {1@0.6:John} sat. {1@0.99:He} left.';
  expect(rewriteText(text)).toBe('John met Bill. He smiled. John sat. John left.');
  expect(rewriteText(text, { threshold: 0 })).toBe('John met Bill. John smiled. John sat. John left.');
});

describe('brackets', () => {
  test.each([
    ['de', '{1:Der Bäcker} kam, und wir sahen {1:ihn}.', 'Der Bäcker kam, und wir sahen ihn [der Bäcker].'],
    ['de', '{1:Kein Gast} sagte, dass {1:er} kommt.', 'Kein Gast sagte, dass er kommt.'],
    ['ru', '{1:Анна} пришла, и мы видели {1:её}.', 'Анна пришла, и мы видели её [Анна].'],
    ['fr', "{1:Marie} part et je {1:l'}aide.", "Marie part et je l' [Marie] aide."],
    ['zh', '{1:李明}很忙。{1:他}是医生。', '李明很忙。他 [李明]是医生。'],
    ['fi', '{1:Liisa} tuli. {1:Hän} istui. {1:Hän} nauroi.', 'Liisa tuli. Hän [Liisa] istui. Hän [Liisa] nauroi.'],
    ['ar', 'جاء {1:علي} مع {2:كتاب} ثم {1z:{2a:باعه}}', 'جاء علي مع كتاب ثم باعه [علي] [كتاب]'],
  ])('are the default for %s: %s', (lang, text, expected) => {
    expect(rewriteDocument(parseAnnotatedText(text, lang), { lang })).toMatchObject({
      text: expected,
      mode: 'brackets',
      lang,
    });
  });

  test('can be requested for English', () => {
    expect(rewriteText('{1:John} sold {1:his} house.', { mode: 'brackets' })).toBe('John sold his [John] house.');
  });

  test('the mode "replace" rejects a language without rules', () => {
    expect(() => rewriteText('Er kam.', { lang: 'deu', mode: 'replace' })).toThrow(
      'does not support the language "de"',
    );
  });
});

test.each(['EN-gb', 'eng'])('the language tag %s selects the English rules', (lang) => {
  expect(rewriteText('{1:John} sold {1:his} house.', { lang })).toBe("John sold John's house.");
});

test('an empty text has no edits', () => {
  expect(rewriteDocument(parseAnnotatedText(''))).toMatchObject({ text: '', edits: [], skipped: [] });
});

test('originalSpan maps rewritten offsets to the original', () => {
  const document = parseAnnotatedText('😀 {1:John} sold {1:his} house.');
  const rewritten = rewriteDocument(document);
  expect(rewritten.edits).toEqual([
    { original: { start: 13, end: 16 }, rewritten: { start: 13, end: 19 }, cluster: 0 },
  ]);
  const findOriginal = (phrase) => {
    const offset = rewritten.text.lastIndexOf(phrase);
    const { start, end } = originalSpan(rewritten, { start: offset, end: offset + phrase.length });
    return document.text.slice(start, end);
  };
  expect(['house', 'John', "'s house", 'sold '].map(findOriginal)).toEqual(['house', 'his', 'his house', 'sold ']);
  expect(() => originalSpan(rewritten, { start: 0, end: 99 })).toThrow(InputError);
});

test('for random clusters, names are substrings and reverting the edits restores the text', () => {
  const word = fc.constantFrom(
    ...`John the boys his her He they I am su casa él de a el zijn haar 's , ( ) " . - and 😀 who`.split(' '),
  );
  const clusters = fc.array(fc.array(fc.tuple(fc.nat(), fc.constantFrom(0, 1, 1, 1, 2, 5)), { minLength: 1 }), {
    maxLength: 3,
  });
  let editCount = 0;
  const checkProperty = (words, clusterRanges, lang, rewriteMode) => {
    const document = documentFromText('random', words.join(' '), { lang });
    const { length } = document.words;
    const createMention = ([index, width]) =>
      width === 0
        ? { start: index % length, end: (index % length) + 1, kind: 'zero' }
        : { start: index % length, end: Math.min(length, (index % length) + width) };
    document.clusters = clusterRanges.map((mentions) => ({ mentions: mentions.map(createMention) }));
    for (const cluster of document.clusters.filter(({ mentions }) => mentions.some(({ kind }) => !kind))) {
      expect(nameCluster(document, cluster)).not.toBe('');
      expect(document.text).toContain(nameCluster(document, cluster));
    }
    const result = rewriteDocument(document, { lang, mode: rewriteMode });
    let [restored, limit] = [result.text, Infinity];
    for (const { original, rewritten } of result.edits.toReversed()) {
      expect(original.end).toBeLessThanOrEqual(limit);
      expect(originalSpan(result, rewritten)).toEqual(original);
      restored =
        restored.slice(0, rewritten.start) +
        document.text.slice(original.start, original.end) +
        restored.slice(rewritten.end);
      limit = original.start;
      editCount++;
    }
    expect(restored).toBe(document.text);
  };
  const words = fc.array(word, { minLength: 12, maxLength: 30 });
  fc.assert(
    fc.property(
      words,
      clusters,
      fc.constantFrom('en', 'es', 'nl'),
      fc.constantFrom('replace', 'brackets'),
      checkProperty,
    ),
    { seed: 1, numRuns: 800 },
  );
  expect(editCount).toBeGreaterThan(50);
});
