import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { readCorpus } from '@coref/conll-io';
import { toImplicitMentions, type Document } from '@coref/core';

const NO_SPACE_BEFORE = /^(?:[.,;:?!)\]…،؛؟]+|-\p{Ll}+|['’](?:s|re|ve|ll|d|m|n|ls?|ns)|n['’]t)$/u;
const NO_SPACE_AFTER = /^(?:[([¿¡„]|\p{L}+['’])$/u;
const UNSPACED = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\uff00-\uffef]/u;
const QUOTE = /^["«»]$/;

/** Joins a corpus's words with the usual spacing. Sentences follow each other on one line. */
function detokenize({ words, sentences }: Document): string {
  let text = '';
  let joinsNext = true;
  for (const { start, end } of sentences) {
    let quoted = false;
    for (let index = start; index < end; index++) {
      const word = words[index].text;
      const isQuote = QUOTE.test(word);
      if (isQuote) quoted = !quoted && index < end - 1;
      const joinsPrevious = NO_SPACE_BEFORE.test(word) || (isQuote && !quoted) || UNSPACED.test(word[0]);
      text += joinsNext || joinsPrevious ? word : ` ${word}`;
      joinsNext = NO_SPACE_AFTER.test(word) || (isQuote && quoted) || UNSPACED.test(word.slice(-1));
    }
  }
  return text;
}

/** Reads the original texts of a model-labelled corpus by document id, from the `labels` directory beside its own. */
function readLabelledTexts(file: string): Map<string, string> {
  const language = /^(\w+)-(?:labelled|written)\./.exec(basename(file))?.[1];
  const directory = join(dirname(file), '..', 'labels');
  if (!language || !existsSync(directory)) return new Map();
  const sections = readdirSync(directory)
    .filter((name) => name.startsWith(language) && name.endsWith('.txt.gz'))
    .flatMap((name) =>
      gunzipSync(readFileSync(join(directory, name)))
        .toString()
        .split(/^### /m)
        .slice(1),
    );
  return new Map(
    sections.map((section) => {
      const [id, ...lines] = section.split('\n');
      return [id.trim(), lines.join('\n').replace(/⟦\d+ |⟧|\{[za]\d+\}/g, '')];
    }),
  );
}

/** Replaces the text of `document` and recomputes its words' offsets. */
function replaceText(document: Document, text: string): Document {
  let offset = 0;
  const words = document.words.map((word) => {
    const start = text.indexOf(word.text, offset);
    if (start < 0) throw new Error(`${document.id}: the running text lacks the word "${word.text}"`);
    offset = start + word.text.length;
    return { text: word.text, start, end: offset };
  });
  return { ...document, text, words };
}

/**
 * Reads a corpus with each document's `text` as running text, and its gold words, sentences and clusters.
 * CoNLL-U and the model-labelled corpora have their original text; the others get the usual spacing.
 */
export async function readRunningTexts(file: string): Promise<Document[]> {
  const originals = readLabelledTexts(file);
  return (await readCorpus(file)).map((document) =>
    document.source?.format === 'conllu'
      ? toImplicitMentions(document)
      : replaceText(document, originals.get(document.id) ?? detokenize(document)),
  );
}
