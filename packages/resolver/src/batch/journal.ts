import { createHash } from 'node:crypto';
import { open, rm, type FileHandle } from 'node:fs/promises';
import { InputError } from '@coref/core';

const KEY_LENGTH = 64;
/** The start of a journal, whose first line may be truncated. */
const JOURNAL_START = /^(?:[\da-f]{0,64}$|[\da-f]{64}\{)/;

/**
 * An append-only file with one line for each finished document of a batch. A later run replays the lines for as long as
 * their keys match its own documents. A line is `KEY JSON KEY` without spaces, so a truncated one is detected.
 */
export class Journal<Entry extends object> {
  /** The lines of the previous run that are not yet replayed. Undefined after the first mismatch. */
  #previousLines?: AsyncIterator<string>;
  /** The length of the valid lines, with a line break after each. */
  #byteLength = 0;

  private constructor(
    private readonly path: string,
    private readonly file: FileHandle,
    private readonly settings: unknown,
  ) {
    this.#previousLines = file.readLines({ start: 0, autoClose: false })[Symbol.asyncIterator]();
  }

  /**
   * Opens or creates a journal.
   * @param settings Everything that all entries depend on, such as the hashes of the models.
   * @throws InputError if `path` is a file that is not a journal.
   */
  static async open<Entry extends object>(path: string, settings: unknown): Promise<Journal<Entry>> {
    const file = await open(path, 'a+', 0o600);
    const { buffer, bytesRead } = await file.read({ length: KEY_LENGTH + 1, position: 0 });
    if (JOURNAL_START.test(buffer.toString('latin1', 0, bytesRead))) return new Journal(path, file, settings);
    await file.close();
    throw new InputError(`journalPath: ${path} exists and is not a journal; move it or choose another path`);
  }

  computeKey(input: unknown): string {
    return createHash('sha256')
      .update(JSON.stringify([this.settings, input]))
      .digest('hex');
  }

  /** Returns the previous run's next entry if it has this `key`. Otherwise it discards all remaining entries. */
  async replayEntry(key: string): Promise<Entry | undefined> {
    if (!this.#previousLines) return undefined;
    const { value: line = '' } = await this.#previousLines.next();
    if (line.length > 2 * KEY_LENGTH && line.startsWith(key) && line.endsWith(key)) {
      this.#byteLength += Buffer.byteLength(line) + 1;
      return JSON.parse(line.slice(KEY_LENGTH, -KEY_LENGTH));
    }
    this.#previousLines = undefined;
    await this.file.truncate(Math.max(this.#byteLength - 1, 0));
    return undefined;
  }

  /** Appends the entry for a `key` that `replayEntry` did not find. Calls must not overlap. */
  async appendEntry(key: string, entry: Entry): Promise<void> {
    const line = `${key}${JSON.stringify(entry)}${key}`;
    await this.file.appendFile(this.#byteLength > 0 ? `\n${line}` : line);
    this.#byteLength += Buffer.byteLength(line) + 1;
  }

  /** Closes the file, and removes it unless it has entries of an unfinished run. */
  async close(isComplete: boolean): Promise<void> {
    const { size } = await this.file.stat();
    await this.file.close();
    if (isComplete || size === 0) await rm(this.path, { force: true });
  }
}
