import { createHash } from 'node:crypto';
import { parseJsonLines, serializeJsonLines, type TokenizedRecord } from './records.js';

function normalizeRecord({ id, sentences, speakers, clusters, ...fields }: TokenizedRecord): object {
  const sortedClusters = clusters.map((mentions) => mentions.map(String).sort().join(' ')).sort();
  return {
    id,
    sentences,
    speakers: speakers?.some(Boolean) ? speakers : undefined,
    clusters: sortedClusters,
    ...fields,
  };
}

/**
 * Returns the SHA-256 of a data file, in hexadecimal. JSON Lines are normalized first, so that their checksum depends on
 * neither whitespace nor the order of clusters and mentions.
 * @param content The uncompressed content of `path`.
 */
export function computeChecksum(path: string, content: string): string {
  const isJsonLines = /\.jsonl(ines)?(\.gz)?$/.test(path);
  const normalized = isJsonLines
    ? serializeJsonLines(parseJsonLines<TokenizedRecord>(content).map(normalizeRecord))
    : content;
  return createHash('sha256').update(normalized).digest('hex');
}
