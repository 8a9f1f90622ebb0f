const ESCAPES = new Map([
  ['-LRB-', '('],
  ['-RRB-', ')'],
  ['-LSB-', '['],
  ['-RSB-', ']'],
  ['-LCB-', '{'],
  ['-RCB-', '}'],
  ['/.', '.'],
  ['/?', '?'],
  ['/-', '-'],
]);

/** OntoNotes Arabic: the vowelled word, its lemma and two transliterations. */
const ARABIC_CELL = /^(.[^#]*)#[^#]*#[^#]*#/;
const ARABIC_LETTER = /[\u0621-\u064a]/;

/**
 * Converts an OntoNotes Arabic cell to standard orthography. Removes short vowels, dagger alef (a backtick in
 * OntoNotes) and clitic hyphens, and replaces alef wasla with alef.
 */
function normalizeArabicWord(cell: string): string {
  const word = ARABIC_CELL.exec(cell)?.[1] ?? cell;
  if (!ARABIC_LETTER.test(word)) return word;
  return word.replace(/^-+|-+$|[\u064b-\u0652\u0670`]/g, '').replace(/[{\u0671]/g, '\u0627');
}

/** Unescapes a document's Penn Treebank tokens, and normalizes its OntoNotes Arabic cells. */
export function normalizeTreebankWords(sentences: string[][]): string[][] {
  const isArabic = sentences.some((cells) =>
    cells.some((cell) => cell.includes('#') && ARABIC_CELL.test(cell) && ARABIC_LETTER.test(cell)),
  );
  return sentences.map((cells) =>
    cells.map((cell) => {
      const word = isArabic ? normalizeArabicWord(cell) : cell;
      return ESCAPES.get(word) ?? word;
    }),
  );
}
