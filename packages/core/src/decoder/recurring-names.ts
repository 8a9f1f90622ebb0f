import type { Document, MentionSpan, WordSpan } from '../document/types.js';

/** Returns the name at the end of `span` if it occurs again at or after the word index `fromIndex`. */
export type RecurringNameLookup = (span: MentionSpan, fromIndex: number) => string | undefined;

/** A name is one or two capitalized words. A false positive only retains one unnecessary span. */
export function createRecurringNameLookup(document: Document): RecurringNameLookup {
  // A short document never needs the index.
  let lookUp: RecurringNameLookup | undefined;
  return (span, fromIndex) => (lookUp ??= indexNames(document))(span, fromIndex);
}

function indexNames({ words }: Document): RecurringNameLookup {
  const isCapitalized = words.map(({ text }) => /^\p{Lu}/u.test(text));
  const getName = ({ start, end }: WordSpan) => {
    const lastWord = words[end - 1].text;
    const name = end - start > 1 && isCapitalized[end - 2] ? `${words[end - 2].text} ${lastWord}` : lastWord;
    return name.normalize().toLowerCase();
  };
  const lastIndexByName = new Map<string, number>();
  for (const index of words.keys()) {
    if (!isCapitalized[index]) continue;
    for (const start of [index, Math.max(index - 1, 0)]) lastIndexByName.set(getName({ start, end: index + 1 }), index);
  }
  return (span, fromIndex) => {
    const name = !span.kind && isCapitalized[span.end - 1] ? getName(span) : undefined;
    return name !== undefined && (lastIndexByName.get(name) as number) >= fromIndex ? name : undefined;
  };
}
