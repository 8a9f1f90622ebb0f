import { createRequire } from 'node:module';
import { METRICS, type Comparison, type Intervals, type Report, type ScoreOptions } from '@coref/metrics';
import { terminalSafe } from '@coref/view';
import { printText } from './output.js';

/** A report with its optional sections. `--json` prints it unchanged. */
export interface Results extends Report {
  documents?: ({ id: string } & Report)[];
  intervals?: Intervals;
  comparison?: Comparison;
}

const LABELS = {
  mentions: 'Mentions',
  muc: 'MUC',
  bcub: 'B³',
  ceafm: 'CEAF-m',
  ceafe: 'CEAF-e',
  blanc: 'BLANC',
  lea: 'LEA',
  conll: 'CoNLL',
};
const METRIC_NAMES = [...METRICS, 'conll'] as const;
const MATCH_LABELS = { exact: 'Exact spans', head: 'Head match', partial: 'Partial match' };

const formatPercent = (fraction: number): string => (100 * fraction).toFixed(2);

/** Formats rows as columns, by display width: the first is left-aligned, and the others are right-aligned. */
export function formatTable(rows: string[][]): string {
  // Loaded on first use, so that commands without a table start faster.
  const stringWidth: typeof import('string-width') = createRequire(import.meta.url)('string-width');
  const escapedRows = rows.map((row) => row.map(terminalSafe));
  const widths = escapedRows[0].map((_, column) =>
    escapedRows.reduce((widest, row) => Math.max(widest, stringWidth(row[column])), 0),
  );
  const padCell = (cell: string, column: number): string => {
    const padding = ' '.repeat(widths[column] - stringWidth(cell));
    return column ? padding + cell : cell + padding;
  };
  return escapedRows.map((row) => `${row.map(padCell).join('  ')}\n`).join('');
}

function describeResampling({ units, unit, samples }: Intervals | Comparison): string {
  return `${samples} samples of ${units} ${unit}s${unit === 'block' ? ', each scored on its own' : ''}`;
}

function* formatSections(results: Results, { match = 'exact', singletons = true }: ScoreOptions): Generator<string> {
  const { documents, intervals, comparison } = results;
  if (documents) {
    const rows = documents.map((document) => [
      document.id,
      ...METRIC_NAMES.map((name) => formatPercent(document[name].f1)),
    ]);
    yield formatTable([['F1', ...METRIC_NAMES.map((name) => LABELS[name])], ...rows]);
  }
  const rows = METRICS.map((name) => {
    const { recall, precision, f1 } = results[name];
    return [LABELS[name], ...[recall, precision, f1].map(formatPercent)];
  });
  yield (
    `${MATCH_LABELS[match]}, ${singletons ? 'with' : 'without'} singletons\n` +
    formatTable([['', 'Recall', 'Precision', 'F1'], ...rows, [LABELS.conll, '', '', formatPercent(results.conll.f1)]])
  );
  if (intervals) {
    const rows = METRIC_NAMES.map((name) => {
      const { estimate, low, high } = intervals.f1[name];
      return [LABELS[name], ...[estimate, low, high].map(formatPercent)];
    });
    yield `${100 * intervals.level}% bootstrap intervals, ${describeResampling(intervals)}\n${formatTable([['', 'F1', 'Low', 'High'], ...rows])}`;
  }
  if (comparison) {
    const rows = METRIC_NAMES.map((name) => {
      const { first, second, p } = comparison.f1[name];
      return [LABELS[name], ...[first, second, second - first].map(formatPercent), p.toFixed(4)];
    });
    yield `Paired randomisation test, ${describeResampling(comparison)}\n${formatTable([['F1', 'Response', 'Other', 'Change', 'p'], ...rows])}`;
  }
}

/** Prints scores as fractions in JSON, or as a table of percentages with the match criterion. */
export function printReport(results: Results, options: ScoreOptions & { json?: boolean }): Promise<void> {
  return printText([options.json ? `${JSON.stringify(results)}\n` : [...formatSections(results, options)].join('\n')]);
}
