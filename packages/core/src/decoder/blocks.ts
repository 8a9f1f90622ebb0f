import type { Document, ImplicitKind, MentionSpan, WordSpan } from '../document/types.js';

/** A range of words that is decoded together. `limits` has the maximum end of a span that starts at each word. */
export interface Block extends WordSpan {
  limits: number[];
}

/** Groups sentences into blocks of up to `size` words. A longer sentence is split, but spans may cross the split. */
export function* splitIntoBlocks({ sentences }: Document, size: number): Generator<Block> {
  let block: Block = { start: 0, end: 0, limits: [] };
  for (const sentence of sentences) {
    for (let start = sentence.start; start < sentence.end; start += size) {
      const end = Math.min(start + size, sentence.end);
      if (end - block.start > size) {
        yield block;
        block = { start, end, limits: [] };
      }
      block.end = end;
      for (let word = start; word < end; word++) block.limits.push(sentence.end);
    }
  }
  if (block.limits.length > 0) yield block;
}

/** The document's blocks of up to `blockWords` words, in groups of `blockCount`. */
export function* splitIntoSegments(document: Document, blockWords: number, blockCount: number): Generator<Block[]> {
  const blocks: Block[] = [];
  for (const block of splitIntoBlocks(document, blockWords))
    if (blocks.push(block) === blockCount) yield blocks.splice(0);
  if (blocks.length > 0) yield blocks;
}

/**
 * Lists every span of up to `maxWidth` words that starts in the block and stays in its sentence, and an implicit mention of
 * each of `kinds` for every word, in document order.
 */
export function listCandidates(block: Block, maxWidth: number, kinds: readonly ImplicitKind[] = []): MentionSpan[] {
  const candidates: MentionSpan[] = [];
  const [hasZero, hasAttached] = [kinds.includes('zero'), kinds.includes('attached')];
  for (let start = block.start; start < block.end; start++) {
    const limit = Math.min(block.limits[start - block.start], start + maxWidth);
    if (hasZero) candidates.push({ start, end: start + 1, kind: 'zero' });
    for (let end = start + 1; end <= limit; end++) candidates.push({ start, end });
    if (hasAttached) candidates.push({ start, end: start + 1, kind: 'attached' });
  }
  return candidates;
}
