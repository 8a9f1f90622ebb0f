import { randomUUID } from 'node:crypto';
import { open, unlink, type FileHandle } from 'node:fs/promises';
import { join } from 'node:path';

/** A disk-backed queue of records. Its file is unlinked immediately, so it is freed however the process exits. */
export class Spool {
  readonly #lengths: number[] = [];

  private constructor(private readonly file: FileHandle) {}

  static async create(directory: string): Promise<Spool> {
    const path = join(directory, `.coref-wiki-${randomUUID()}`);
    const file = await open(path, 'wx+', 0o600);
    await unlink(path);
    return new Spool(file);
  }

  get length(): number {
    return this.#lengths.length;
  }

  async appendRecord(record: Uint8Array): Promise<void> {
    await this.file.appendFile(record);
    this.#lengths.push(record.length);
  }

  async *readRecords(): AsyncGenerator<Uint8Array> {
    let position = 0;
    for (const length of this.#lengths) {
      yield (await this.file.read(Buffer.allocUnsafeSlow(length), 0, length, position)).buffer;
      position += length;
    }
  }

  close(): Promise<void> {
    return this.file.close();
  }
}
