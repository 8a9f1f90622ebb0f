import { groupValues, type MentionTuple, type TokenizedRecord } from '../records.js';

/** A mention in `groups.json`. `sh` is the character offset of a token. */
interface Group {
  chain_id: number;
  items: { sh: number }[];
}

/**
 * Converts the RuCor documents with `ids`. A span that is in several chains is kept in the first.
 * @param tokenTable `Tokens.txt`, whose columns are document id, offset, length, token, lemma and tag.
 * @param groupsJson `groups.json`, the mentions by document id.
 */
export function convertRucor(tokenTable: string, groupsJson: string, ids: string[]): TokenizedRecord[] {
  const rows = tokenTable.split(/\r?\n/).map((line) => line.split('\t'));
  const rowsById = groupValues(rows.map((row) => [row[0], row]));
  const groupsById: Record<string, Group[]> = JSON.parse(groupsJson);
  return ids.map((id) => {
    const sentences: string[][] = [[]];
    const indexByOffset = new Map<number, number>();
    for (const [index, [, offset, , token, , tag]] of (rowsById.get(id) ?? []).entries()) {
      indexByOffset.set(Number(offset), index);
      sentences[sentences.length - 1].push(token);
      if (tag === 'SENT') sentences.push([]);
    }
    const mentionBySpan = new Map<string, [number, MentionTuple]>();
    for (const { chain_id, items } of groupsById[id]) {
      const indices = items.map(({ sh }) => indexByOffset.get(sh) ?? NaN);
      const span: MentionTuple = [Math.min(...indices), Math.max(...indices) + 1];
      if (!mentionBySpan.has(String(span))) mentionBySpan.set(String(span), [chain_id, span]);
    }
    const clusters = [...groupValues(mentionBySpan.values()).values()];
    return { id: `rucor_${id}`, sentences: sentences.filter((words) => words.length > 0), clusters };
  });
}
