export { renderComparison, renderErrorAnalysis } from './html/render-comparison.js';
export { renderHtml } from './html/render-html.js';
export { renderText, type RenderTextOptions } from './terminal/render-text.js';
export { terminalSafe } from './terminal/control-characters.js';
export { renderResults, resultsTable, type Results } from './html/render-results.js';
