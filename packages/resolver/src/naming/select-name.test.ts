import { documentFromWords } from '@coref/core';
import { expect, test } from 'vitest';
import { parseAnnotatedText } from '#testing/parse-annotated-text';
import { nameCluster } from './select-name.js';

test.each([
  ['{1:She} waved. {1:The pilot} landed. We met {1:Ada Okafor}.', 'Ada Okafor'],
  ['{1:She} waved and {1:the pilot} landed.', 'the pilot'],
  ['{1:They} said that {1:their} train was late.', 'They'],
  ['{1:Okafor} won. The crowd cheered {1:Ada Okafor}, and {1:Okafor} waved.', 'Ada Okafor'],
  ['{1:Ada Okafor, the pilot who crossed the strait,} waved.', 'Ada Okafor'],
  ['{1:The mayor of Lyon, Ada Okafor,} spoke.', 'Ada Okafor'],
  ['We met {1:the Paraguayan striker Luis Vera, who scored}.', 'Luis Vera'],
  ['We met {1:her cousin Kitty} and {1:the girl} waved.', 'her cousin Kitty'],
  ['They built {1:a clinic in Buffalo, New York}.', 'a clinic in Buffalo'],
  ['We met {1:the man who sold the boat}.', 'the man'],
  ['We met {1:a tall, thin man}.', 'a tall, thin man'],
  ['We met {1:Ann, Bob and Carl}.', 'Ann, Bob and Carl'],
  ['We met {1:Okafor, founder and chair}.', 'Okafor'],
  ['It was on {1:May 5, 2020}.', 'May 5, 2020'],
  ['We asked {1:Acme Mills (AM}) about it.', 'Acme Mills'],
  ['We asked {1:(Acme Mills)} about it.', 'Acme Mills'],
  ['We saw {1:"Northern Lights"} and {1:the film}.', 'Northern Lights'],
  ['We saw {1:the film "Up"}.', 'the film "Up"'],
  ['We saw {1:the film "Up}".', 'the film'],
  ["It is {1:John's} boat.", 'John'],
  ["{1:Wendy's} raised prices. {1:It} blamed wages.", "Wendy's"],
  ["We ate at {1:Papa John}'s. {1:It} was full.", "Papa John's"],
  ["{2:{1:Acme's} shares} fell. {1:It} blamed wages.", 'Acme'],
  ["The hat is {1:John's}. {1:He} lost it.", 'John'],
  ['{1:Judge Ana Ruiz and lawyer Tom Berg} met.', 'Judge Ana Ruiz and lawyer Tom Berg'],
  ['{1:Ann, the mayor, and Bob} met.', 'Ann, the mayor, and Bob'],
  ['{1:Ann and her son} met. {1:Ann} said that {1:they} agreed.', 'Ann and her son'],
  ['From {1:Ann Lee <ann@example.org>} today.', 'Ann Lee'],
  ['{1:Chief Executive Ann Lee} said {1:she} agreed.', 'Ann Lee'],
  ['{1:Dr. Lee} said {1:she} agreed.', 'Dr. Lee'],
  ['{1:General Acme Mills} said {1:it} agreed.', 'General Acme Mills'],
  ['We learned {1:C++} as {1:the language} of the firm.', 'C++'],
  ['{1:The country} voted, and {1:it} is {1:the US}.', 'the US'],
  ['{1:WHO} met. {1:World Health Organization} staff say that {1:WHO} agreed.', 'World Health Organization'],
  ['{1:ADA OKAFOR}\n\nWe met {1:Ada\r\n  Okafor}.', 'Ada Okafor'],
  ['{1:The spring water} ran out. {1:Water} is scarce.', 'The spring water'],
  ['{1:He} saw that {1:Ella} was {1:the one}.', 'Ella'],
  ['{1:Ella} habló con la prensa. {1:La ministra de Justicia, Inés Roca,} dimitió.', 'Inés Roca'],
  ['Habló {1:del presidente} y de {1:su} plan.', 'presidente'],
  ['Viajó a {1:El Salvador}, {1:un país que no conocía}.', 'El Salvador'],
  ['{1:Hij} kwam binnen. {1:De bakker} heette {1:Jan van der Meer}.', 'Jan van der Meer'],
  ['Ik zag {1:de vrouw die het brood bakte} en {1:haar} zoon.', 'de vrouw'],
  ['{1:Er} kam mit dem Zug. {1:Der Bäcker} heißt {1:Peter}.', 'Peter'],
  ['{1:Elle} est dans la rue avec {1:la boulangère qui chante}.', 'la boulangère'],
  ['{1:Она} вошла, и {1:врач} села. Это {1:Анна Петрова}.', 'Анна Петрова'],
  ['{1:هو} في البيت. جاء {1:المعلم}.', 'المعلم'],
  ['{1:彼}は来た。{1:先生}は笑った。', '先生'],
])('%s is named %s', (text, name) => {
  const document = parseAnnotatedText(text);
  expect(nameCluster(document, document.clusters[0])).toBe(name);
});

test("a corpus's bracket tokens and empty nodes are not part of a name", () => {
  const document = documentFromWords('corpus', [['Acme', '-LRB-', 'AM', '-RRB-', 'grew']]);
  const zero = { start: 0, end: 0, nodes: [-0.5] };
  expect(nameCluster(document, { mentions: [zero, { start: 0, end: 4 }] })).toBe('Acme');
  expect(nameCluster(document, { mentions: [zero] })).toBe('');
});
