import type { TokenizedRecord } from '../records.js';

/** Short vowels, and a tatweel that does not start the word. */
const DIACRITICS = /(?<!^)[\u064b-\u0652\u0640]/g;
const INDEPENDENT_PRONOUNS = new Set(['هو', 'هي', 'أنا']);
/** The third person plural is written alike as a suffix and as an independent pronoun after a conjunction. */
const CONJUNCTION_AND_PLURAL_PRONOUN = /^[وف]هم$/;

function convertSentence(block: string): TokenizedRecord {
  const words: string[] = [];
  const hosts = new Set<number>();
  let isJoined = false;
  for (const [row] of block.matchAll(/^\d+\t.*/gm)) {
    const [, form, , upos, xpos, features, , , , misc] = row.split('\t');
    if (isJoined && upos !== 'PUNCT') {
      const word = (words[words.length - 1] += form);
      const isReferential = upos === 'PRON' && features.includes('PronType=Prs') && xpos !== 'EX';
      const isIndependent = INDEPENDENT_PRONOUNS.has(form) || CONJUNCTION_AND_PLURAL_PRONOUN.test(word);
      if (isReferential && !isIndependent) hosts.add(words.length - 1);
    } else words.push(form);
    isJoined = misc.includes('SpaceAfter=No') && upos !== 'PUNCT';
  }
  return {
    id: /^# sent_id = (.*)/m.exec(block)?.[1] ?? '',
    sentences: [words.map((word) => word.replace(DIACRITICS, ''))],
    clusters: Array.from(hosts, (host) => [[host, 'attached']]),
  };
}

/**
 * Converts UD Arabic PUD, with one document per sentence. Clitics are joined to their host and diacritics are removed.
 * Each suffix pronoun is an `attached` singleton, since the treebank has no coreference links.
 */
export function convertArabicPud(treebank: string): TokenizedRecord[] {
  return treebank.trim().split('\n\n').map(convertSentence);
}
