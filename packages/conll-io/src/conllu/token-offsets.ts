import type { Word } from '@coref/core';

/** An orthographic token: one word, or several in a multiword token such as "del". */
export interface Token {
  form: string;
  /** The words of a multiword token. */
  words?: string[];
  spaceAfter: boolean;
}

/** Returns each token's offset, or undefined unless `text` consists of exactly `tokens` and whitespace. */
function findTokenOffsets(tokens: Token[], text: string): number[] | undefined {
  const offsets: number[] = [];
  let offset = 0;
  for (const { form } of tokens) {
    while (!text.startsWith(form, offset)) if (!/\s/.test(text.charAt(offset++))) return undefined;
    offsets.push(offset);
    offset += form.length;
  }
  return offset === text.length ? offsets : undefined;
}

/**
 * Appends a sentence's words to `words`, with offsets relative to `sentenceOffset`. Words that do not concatenate to
 * their token ("de" and "el" in "del") each have the token's offsets.
 * @returns The sentence's text: `comment` if it matches the tokens, otherwise the joined tokens.
 */
export function appendWordOffsets(
  tokens: Token[],
  comment: string | undefined,
  sentenceOffset: number,
  words: Word[],
): string {
  let text = comment ?? '';
  let offsets = findTokenOffsets(tokens, text);
  if (!offsets) {
    text = '';
    offsets = [];
    for (const [index, { form, spaceAfter }] of tokens.entries()) {
      offsets.push(text.length);
      text += spaceAfter && index < tokens.length - 1 ? `${form} ` : form;
    }
  }
  for (let index = 0; index < tokens.length; index++) {
    const { form, words: parts } = tokens[index];
    let start = sentenceOffset + offsets[index];
    const end = start + form.length;
    if (!parts) words.push({ text: form, start, end });
    else if (parts.join('') !== form) for (const part of parts) words.push({ text: part, start, end });
    else for (const part of parts) words.push({ text: part, start, end: (start += part.length) });
  }
  return text;
}
