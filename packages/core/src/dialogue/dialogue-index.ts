import type { WordSpan } from '../document/types.js';
import { normalizeWord } from '../language/lexicons.js';
import { WordReader } from '../language/word-reader.js';
import { findFirstIndex, findLastItem } from '../utils/binary-search.js';
import type { Quotation } from './quotations.js';
import type { Speaker, Turn } from './types.js';

const MAX_NAME_LENGTH = 6;

/** Looks up turns by word index, and speakers by name. */
export class DialogueIndex {
  /** A given name that two speakers share maps to undefined. */
  readonly #speakersByName = new Map<string, Speaker | undefined>();

  constructor(
    private readonly reader: WordReader,
    private readonly turns: readonly Turn[],
    private readonly quotations: readonly Quotation[],
  ) {
    const speakers = new Set(turns.flatMap(({ speaker, addressee }) => (addressee ? [speaker, addressee] : speaker)));
    const names = [...speakers].map((speaker) => ({ speaker, name: normalizeWord(speaker.name ?? '').trim() }));
    for (const { speaker, name } of names) {
      const [givenName] = name.split(/\s+/);
      this.#speakersByName.set(givenName, this.#speakersByName.has(givenName) ? undefined : speaker);
    }
    for (const { speaker, name } of names) this.#speakersByName.set(name.replace(/\s+/g, ''), speaker);
  }

  /** Returns the quotation that contains the word at `index` or, if there is none, the turn. */
  findTurn(index: number): Turn | undefined {
    for (const turns of [this.quotations, this.turns]) {
      const turn = findLastItem<Turn>(turns, ({ start }) => start <= index);
      if (turn && index < turn.end) return turn;
    }
    return undefined;
  }

  /** Returns the speaker whose name, or unique given name, is the text of `mention`. */
  findNamedSpeaker(mention: WordSpan): Speaker | undefined {
    const span = this.reader.trimPossessive(mention);
    if (this.#speakersByName.size === 0 || span.end - span.start > MAX_NAME_LENGTH) return undefined;
    const name = this.reader.getWords(span).join('');
    const speaker = this.#speakersByName.get(name);
    // A lower-case word is a common noun, unless it is spelled exactly as a user name.
    const isName = !/^\p{Ll}/u.test(this.reader.getText(span.start)) || speaker?.name === name;
    return isName && name.length > 1 && !this.reader.isFunctionWord(span.end - 1) ? speaker : undefined;
  }

  /** Lists the quotations whose speech verb is within `range`. */
  listAttributedQuotations({ start, end }: WordSpan): Quotation[] {
    const first = Math.max(findFirstIndex(this.quotations, (quotation) => quotation.start >= start) - 1, 0);
    const last = findFirstIndex(this.quotations, (quotation) => quotation.start >= end);
    return this.quotations
      .slice(first, last + 1)
      .filter(({ attribution }) => attribution && start <= attribution.verb && attribution.verb < end);
  }
}
