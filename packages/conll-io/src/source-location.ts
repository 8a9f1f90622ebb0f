import { InputError } from '@coref/core';
import { quoteText } from '@coref/core/internal';

/** The file and first line of a record. */
export interface SourceLocation {
  file?: string;
  line: number;
  warn?: (message: string) => void;
  /** The prefix of default ids, where the run reads several files. */
  name?: string;
}

/** The id of a document without one. It uses the position in the file, so a key's and a response's ids match. */
export function createDefaultId({ name }: SourceLocation, number: number): string {
  return name ? `${name}:${number}` : String(number);
}

/** Creates an `InputError` for the line at `location.line + offset`. */
export function createParseError({ file, line }: SourceLocation, offset: number, reason: string): InputError {
  return new InputError(reason, { file, line: line + offset });
}

/** Quotes up to 60 characters of `text` for a message, with control characters replaced by spaces. */
export function quoteExcerpt(text: string): string {
  return quoteText(text, 60);
}
