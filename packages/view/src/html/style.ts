import { ATTACHED, ZERO } from '../mention-ranges.js';

/** OKLCH hues, ordered for the largest difference between consecutive entities. */
export const HUES = [245, 55, 150, 335, 95, 200, 20, 295, 125, 270, 175, 75];

export const STYLE = `
:root { color-scheme: light dark; --background: #fff; --foreground: #1b1d21; --muted: #565c66; --border: #d9dce1; --error: #c0001a;
  --fill: 94% 0.045; --highlighted: 85% 0.13; --line: 55% 0.14; }
@media (prefers-color-scheme: dark) {
  :root { --background: #16181c; --foreground: #eceef1; --muted: #b4bac4; --border: #363a42; --error: #ff8a8a;
    --fill: 30% 0.05; --highlighted: 44% 0.12; --line: 74% 0.13; }
}
${HUES.map((hue, index) => `.c${index} { --hue: ${hue}; }`).join('\n')}
* { box-sizing: border-box; }
html { scroll-padding-block: 4rem; }
body { margin: 0; background: var(--background); color: var(--foreground); font: 16px/1.5 system-ui, sans-serif; }
main { max-width: 80rem; margin: auto; padding: 1rem 1.5rem 5rem; }
h1 { font-size: 1.3rem; margin: 0; }
h2 { font-size: 1.05rem; margin: 0; overflow-wrap: anywhere; }
h3 { font-size: 0.9rem; margin: 0.6rem 0 0.2rem; }
small, .note { color: var(--muted); font-size: 0.8rem; font-weight: normal; }
.note { margin: 0.2rem 0 0.6rem; }
article { border-top: 1px solid var(--border); margin-top: 1rem; padding-top: 0.8rem; }
.columns { display: grid; grid-template-columns: minmax(0, 1fr) 19rem; gap: 2rem; align-items: start; }
.pair { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 2rem; }
aside { position: sticky; top: 1rem; max-height: calc(100vh - 5rem); overflow: auto;
  content-visibility: auto; contain-intrinsic-block-size: auto 20rem; }
@media (max-width: 50rem) {
  .columns { grid-template-columns: minmax(0, 1fr); }
  .pair { gap: 0.7rem; }
  aside { position: static; }
}
ul { list-style: none; margin: 0; padding: 3px; }
li { margin-bottom: 0.3rem; }
li small { white-space: nowrap; }
li > ul { padding-inline-start: 1rem; }
table { border-collapse: collapse; margin-top: 0.6rem; }
th, td { padding: 0 1.5rem 0 0; text-align: start; }
th { color: var(--muted); font-size: 0.8rem; font-weight: normal; }
td { font-size: 1.2rem; }
.text { white-space: pre-wrap; overflow-wrap: anywhere; line-height: 2.2; padding: 4px;
  content-visibility: auto; contain-intrinsic-block-size: auto 20rem; }
.mention, .entity { background: oklch(var(--fill) var(--hue)); border: 1px solid oklch(var(--line) var(--hue));
  border-radius: 5px; cursor: pointer; }
.mention { padding: 5px 3px; }
.mention .mention { padding-block: 2px; }
.mention .mention .mention { padding-block: 0; }
.mention:not(.truncated)::after { content: attr(data-entity); unicode-bidi: isolate; margin-inline-start: 2px;
  font-size: 0.65em; line-height: 0; vertical-align: sub; white-space: nowrap; }
.zero { margin-inline-end: 3px; }
.zero::before { content: '${ZERO}'; }
.attached { margin-inline-start: 2px; }
.attached::before { content: '${ATTACHED}'; }
.zero, .attached { border-radius: 1em; white-space: nowrap; }
.truncated { border-inline-end: 0; border-start-end-radius: 0; border-end-end-radius: 0; padding-inline-end: 0; }
.continuation { border-inline-start: 0; border-start-start-radius: 0; border-end-start-radius: 0; padding-inline-start: 0; }
.mention[data-error] { border-style: dashed; border-color: var(--error); background: var(--background); }
.mention[data-error]:not(.truncated)::after { content: attr(data-entity) ' ' attr(data-error); color: var(--error); }
.entity { color: inherit; font: inherit; font-size: 0.9rem; padding: 1px 6px; text-align: start; overflow-wrap: anywhere; }
.entity small { color: inherit; }
.mention.highlighted, .entity.highlighted { background: oklch(var(--highlighted) var(--hue)); box-shadow: 0 0 0 1px oklch(var(--line) var(--hue)); }
.mention:focus, .entity:focus-visible { outline: 2px solid var(--foreground); outline-offset: 1px; }
footer { position: fixed; inset: auto 0 0; display: flex; flex-wrap: wrap; gap: 0 2rem; justify-content: space-between;
  align-items: baseline; padding: 0.4rem 1.5rem; background: var(--background); border-top: 1px solid var(--border); }
@media (forced-colors: active) { .highlighted { outline: 2px dotted; } }
@media print { footer { display: none; } aside { position: static; max-height: none; } .text, aside { content-visibility: visible; } }
`;
