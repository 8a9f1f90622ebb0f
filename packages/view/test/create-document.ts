import { type Document, documentFromText, type Mention } from '@coref/core';

/** Creates a document whose clusters are given as word ranges, such as `'0-1 3-4'`. `3-3` is an empty node. */
export function createDocument(text: string, ...clusters: string[]): Document {
  const parseMention = (range: string): Mention => {
    const [start, end] = range.split('-').map(Number);
    return { start, end, ...(start === end && { nodes: [start - 0.5] }) };
  };
  return {
    ...documentFromText('example', text),
    clusters: clusters.map((ranges) => ({ mentions: ranges.split(' ').map(parseMention) })),
  };
}
