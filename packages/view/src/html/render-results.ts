import { escapeHtml } from './markup.js';
import { renderPage, renderTable } from './page.js';

/** The results of an experiment. Scores are from 0 to 1. */
export interface Results {
  corpus: string;
  stages: readonly { name: string; bestEpoch: number; epochs: readonly { epoch: number; score?: number }[] }[];
  rows: readonly { name: string; dev: number; test?: { f1: number; low: number; high: number } }[];
}

const formatPercent = (fraction: number): string => (100 * fraction).toFixed(1);

/** Returns the results as rows of text cells; the first row is the header. */
export function resultsTable({ corpus, rows }: Results): string[][] {
  const hasTestScores = rows.some(({ test }) => test);
  return [
    [`CoNLL F1 on ${corpus}`, 'Dev', ...(hasTestScores ? ['Test', '95% interval'] : [])],
    ...rows.map(({ name, dev, test }) => [
      name,
      formatPercent(dev),
      ...(test ? [formatPercent(test.f1), `${formatPercent(test.low)} to ${formatPercent(test.high)}`] : []),
    ]),
  ];
}

/** Renders a self-contained HTML page with the results table and each stage's learning curve. */
export function renderResults(results: Results): string {
  const table = renderTable(resultsTable(results), ' cellpadding="6"');
  const body = `<h1>Results</h1>${table}<h2>Learning curves</h2>${results.stages.map(renderLearningCurve).join('\n')}`;
  return renderPage(`Results on ${results.corpus}`, body, 'no mentions');
}

/** Plots the dev score by epoch. The y-axis is always 0 to 100, so that stages are comparable. */
function renderLearningCurve({ name, epochs, bestEpoch }: Results['stages'][number]): string {
  const last = epochs.at(-1)?.epoch || 1;
  const points = epochs.flatMap(({ epoch, score }) =>
    score === undefined ? [] : [{ epoch, score, x: 40 + (240 * epoch) / last, y: 190 - 160 * score }],
  );
  if (points.length === 0) return '';
  const grid = [0, 25, 50, 75, 100].map((level) => {
    const y = 190 - 1.6 * level;
    return `<path d="M40 ${y}H280" stroke="currentColor" opacity="0.15"/><text x="34" y="${y + 4}" text-anchor="end">${level}</text>`;
  });
  const dots = points.map(
    ({ epoch, score, x, y }) =>
      `<circle cx="${x}" cy="${y}" r="${epoch === bestEpoch ? 5 : 2.5}"><title>Epoch ${epoch}: ${formatPercent(score)}</title></circle>`,
  );
  return `<svg width="300" height="220" fill="currentColor" font-size="12" role="img" aria-label="${escapeHtml(name)}: dev score by epoch">
<text x="40" y="18" font-size="14">${escapeHtml(name)}</text>${grid.join('')}
<text x="40" y="208">0</text><text x="280" y="208" text-anchor="end">epoch ${last}</text>
<polyline points="${points.map(({ x, y }) => `${x},${y}`).join(' ')}" fill="none" stroke="currentColor"/>${dots.join('')}
</svg>`;
}
