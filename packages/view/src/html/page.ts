import { createHash } from 'node:crypto';
import type { TextBlock } from './text-blocks.js';
import { escapeHtml } from './markup.js';
import { SCRIPT } from './script.js';
import { STYLE } from './style.js';

const formatHashSource = (source: string): string => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;

/** Renders a complete page. Its content security policy allows only the inline style and script. */
export function renderPage(title: string, body: string, moreKeys: string[] | 'no mentions' = []): string {
  const policy = `default-src 'none'; style-src ${formatHashSource(STYLE)}; script-src ${formatHashSource(SCRIPT)}`;
  const keys = ['Hover, click or Tab to a mention', '← → same entity', '↑ ↓ any mention', ...moreKeys, 'Esc clears'];
  const controls = `<footer><span role="status"></span><small>${keys.join(' · ')}</small></footer>
<script type="module">${SCRIPT}</script>`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(title)}</title>
<style>${STYLE}</style>
</head>
<body>
<main>
${body}
</main>
${moreKeys === 'no mentions' ? '' : controls}
</body>
</html>
`;
}

/** Renders one document's section. `note`, `text` and `aside` are HTML. */
export function renderArticle(
  id: string,
  blocks: readonly TextBlock[],
  parts: Record<'note' | 'text' | 'aside', string>,
): string {
  // The arrow keys follow the document's majority direction, even in blocks of the other direction.
  const rtlMajority = blocks.reduce(
    (sum, { start, end, direction }) => sum + (direction === 'rtl' ? 1 : -1) * (end - start),
    0,
  );
  return `<article data-direction="${rtlMajority > 0 ? 'rtl' : 'ltr'}">
<h2><bdi>${escapeHtml(id)}</bdi></h2>
<p class="note">${parts.note}</p>
<div class="columns">
<div lang="">${parts.text}</div>
<aside aria-label="Entities">${parts.aside}</aside>
</div>
</article>`;
}

export function renderList(items: readonly string[]): string {
  return `<ul>${items.map((item) => `<li>${item}</li>`).join('')}</ul>`;
}

/** Renders a table whose first row is its header. Cells are plain text. */
export function renderTable(rows: readonly (readonly string[])[], attributes = ''): string {
  const renderRow = (cells: readonly string[], index: number) => {
    const tag = index === 0 ? 'th' : 'td';
    return `<tr>${cells.map((cell) => `<${tag}>${escapeHtml(cell)}</${tag}>`).join('')}</tr>`;
  };
  return `<table${attributes}>${rows.map(renderRow).join('')}</table>`;
}
