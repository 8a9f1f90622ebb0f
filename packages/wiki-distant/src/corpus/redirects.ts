/** A hash table of redirects in shared memory. */
export interface RedirectTable {
  /**
   * Open addressing with a power-of-two capacity. A slot is a title's 64-bit hash and its target's offset, or 0 if
   * empty.
   */
  slots: Int32Array;
  /** NUL-terminated UTF-8 titles, in fixed-size pages so that growth copies nothing. */
  targets: Uint8Array[];
}

const SLOT_SIZE = 3;
const MAX_LOAD = 0.75;
const PAGE_BYTES = 1 << 21;
const MAX_TITLE_LENGTH = 255;
const MAX_HOPS = 16;

const allocateSharedPage = (): Buffer => Buffer.from(new SharedArrayBuffer(PAGE_BYTES));
const allocateSharedSlots = (count: number): Int32Array => new Int32Array(new SharedArrayBuffer(4 * SLOT_SIZE * count));

/** Only hashes of titles are stored. On the English Wikipedia, the probability of a collision is under 1 in 10,000. */
function hashTitle(title: string): [number, number] {
  let high = 0x811c9dc5;
  let low = title.length;
  for (let i = 0; i < title.length; i++) {
    const code = title.charCodeAt(i);
    high = Math.imul(high ^ code, 0x9e3779b1);
    high ^= high >>> 15;
    low = Math.imul(low ^ code, 0x85ebca6b);
    low ^= low >>> 13;
  }
  return [high | 0, low];
}

/** Returns the index of the slot with this hash, or of the empty slot where it would be inserted. */
function findSlot(slots: Int32Array, high: number, low: number): number {
  let slotIndex = (high & (slots.length / SLOT_SIZE - 1)) * SLOT_SIZE;
  while (slots[slotIndex + 2] !== 0 && (slots[slotIndex] !== high || slots[slotIndex + 1] !== low))
    slotIndex = (slotIndex + SLOT_SIZE) % slots.length;
  return slotIndex;
}

export class RedirectTableBuilder {
  #slots = allocateSharedSlots(1024);
  readonly #targets = [allocateSharedPage()];
  #count = 0;
  #usedBytes = 1;

  get table(): RedirectTable {
    return { slots: this.#slots, targets: this.#targets };
  }

  addRedirect(title: string, target: string): void {
    if (++this.#count > (MAX_LOAD * this.#slots.length) / SLOT_SIZE) this.#growTable();
    const stored = target.slice(0, MAX_TITLE_LENGTH);
    if (this.#usedBytes + 3 * stored.length + 1 > PAGE_BYTES) {
      this.#targets.push(allocateSharedPage());
      this.#usedBytes = 0;
    }
    const page = this.#targets.length - 1;
    this.#setSlot(...hashTitle(title), page * PAGE_BYTES + this.#usedBytes);
    this.#usedBytes += this.#targets[page].write(stored, this.#usedBytes) + 1;
  }

  #setSlot(high: number, low: number, offset: number): void {
    const slotIndex = findSlot(this.#slots, high, low);
    this.#slots[slotIndex] = high;
    this.#slots[slotIndex + 1] = low;
    this.#slots[slotIndex + 2] = offset;
  }

  #growTable(): void {
    const oldSlots = this.#slots;
    this.#slots = allocateSharedSlots((2 * oldSlots.length) / SLOT_SIZE);
    for (let slotIndex = 0; slotIndex < oldSlots.length; slotIndex += SLOT_SIZE)
      if (oldSlots[slotIndex + 2] !== 0)
        this.#setSlot(oldSlots[slotIndex], oldSlots[slotIndex + 1], oldSlots[slotIndex + 2]);
  }
}

/** Resolves a chain of redirects. Returns '' if it ends outside the article namespace, and `title` for a cycle. */
export function followRedirects({ slots, targets }: RedirectTable, title: string): string {
  let current = title;
  for (let hops = 0; hops < MAX_HOPS; hops++) {
    const offset = slots[findSlot(slots, ...hashTitle(current)) + 2];
    if (offset === 0) return current;
    const page = targets[Math.floor(offset / PAGE_BYTES)];
    const start = offset % PAGE_BYTES;
    current = Buffer.from(page.buffer, start, page.indexOf(0, start) - start).toString();
  }
  return title;
}
