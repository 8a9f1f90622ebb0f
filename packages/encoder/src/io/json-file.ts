import { readFile } from 'node:fs/promises';
import { z } from 'zod';

/** Reads a JSON file and validates it against `schema`. On failure, throws `createError(message)` naming `path`. */
export async function readJson<S extends z.ZodType>(
  path: string,
  schema: S,
  createError: (message: string) => Error,
): Promise<z.output<S>> {
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path));
    // Compiling a schema takes longer than parsing one file.
    return schema.parse(JSON.parse(text), { jitless: true });
  } catch (error) {
    throw createError(
      `${path}: ${error instanceof z.ZodError ? `\n${z.prettifyError(error)}` : (error as Error).message}`,
    );
  }
}
