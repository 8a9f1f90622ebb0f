import { parse } from 'csv-parse/sync';
import { unzipSync } from 'fflate';
import { groupValues, type MentionTuple, type TokenizedRecord } from '../records.js';

type Row = Record<string, string>;

/** Converts a ZIP archive of Democrat's CSV tables. The mention ends in `mentions.csv` are inclusive. */
export function convertDemocrat(archive: Uint8Array): TokenizedRecord[] {
  const tables = unzipSync(archive, { filter: ({ name }) => name === 'tokens.csv' || name === 'mentions.csv' });
  const groupRowsByText = (name: string): Map<string, Row[]> =>
    groupValues(parse<Row>(Buffer.from(tables[name]), { columns: true }).map((row) => [row.text_id, row]));
  const mentionsByText = groupRowsByText('mentions.csv');
  return Array.from(groupRowsByText('tokens.csv'), ([title, tokens]) => {
    const mentions = (mentionsByText.get(title) ?? []).map((row): [string, MentionTuple] => [
      row.chain_id,
      [Number(row.text_start), Number(row.text_end) + 1],
    ]);
    return {
      id: title.replace(/^\((.*)\); part 000$/, '$1'),
      sentences: [...groupValues(tokens.map((row) => [row.sent_id, row.string])).values()],
      clusters: [...groupValues(mentions).values()],
    };
  });
}
