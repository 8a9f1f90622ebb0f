import { REMOVED } from '../sentinels.js';
import type { Renderer, RendererTable } from './renderer.js';

export const renderFirstArgument: Renderer = (args) => args[0];

/** Renders a template that wraps text if it has an argument, and is otherwise a tag or an icon. */
const renderOptionalText: Renderer = (args) => args[0] || REMOVED;

const renderGlossedName: Renderer = (args) => {
  const [name, ...glosses] = args.slice(0, 3).filter(Boolean);
  return glosses.length > 0 ? `${name} (${glosses.join(', ')}${REMOVED})` : name;
};

/** The final REMOVED keeps the rest of the line from being parsed as an indented block. */
const renderBlockQuotation: Renderer = (args, named) => {
  const text = args[0] || ['text', 'quote', 'texto', 'tekst', 'نص'].map((name) => named.get(name)).find(Boolean);
  return text && `\n\n${text}\n\n${REMOVED}`;
};

const CONSTANTS: [names: string, text: string][] = [
  ['nbsp,sp,space,spaces,thinsp', ' '],
  ['ndash,en dash', '–'],
  ['mdash,mdashb,em dash', '—'],
  ['snd,snds,spnd,spaced ndash,spaced en dash', ' – '],
  ['·,dot,middot', ' · '],
  ["',apostrophe,`", '&#39;'],
  ["'s", '&#39;s'],
  [`' "`, '&#39;"'],
  [`" '`, '"&#39;'],
  ['-"', '"'],
  ['=', '&#61;'],
  ['!', '&#124;'],
  ['m s.l.m.', 'm s.l.m.'],
  ['er', 'er'],
  ['re', 're'],
];

export const TEXT_TEMPLATES: RendererTable = [
  [
    'nowrap,nobr,nobreak,small,smaller,big,large,larger,em,strong,abbr,tooltip,sub,sup,var,mvar,code,sc,smallcaps,' +
      'small caps,nobold,noitalic,unicode,ipa,polytonic,vr,linktext,vanchor,visible anchor,not a typo,ta,' +
      'tutto attaccato,maiuscoletto,versalita,ruby,読み仮名,jis2004フォント,railgauge,keypress,flag,russo,inline-block,' +
      'petites capitales,abréviation,abréviation discrète,abreviatura',
    renderFirstArgument,
  ],
  [
    'sic,citation needed span,citazione necessaria,senza fonte,chiarire,cita requerida,要出典範囲,いつ範囲,誰範囲,' +
      'référence nécessaire,refnec,refsou,référence souhaitée,en,de,fr,es,it,nl,la,el,ru,ألمانية,إنجليزية,إنج,فرنسية',
    renderOptionalText,
  ],
  ['zh', (args, named) => args[0] ?? named.get('c') ?? named.get('s') ?? named.get('t')],
  ['lang,langx,rtl-lang,script,lingue,langue,color,colour,لغة', (args, named) => named.get('texte') ?? args.at(1)],
  ['transl,transliteration', (args) => args.at(-1)],
  ['esd', ([text]) => text || ' '],
  ['chem,chem2', (args) => args.join('')],
  ['angbr', (args) => `⟨${args.join('')}⟩`],
  ['nihongo', renderGlossedName],
  ['quote,blockquote,cquote,quotation,citazione,citaat,citation bloc,اقتباس', renderBlockQuotation],
  ...CONSTANTS.map(([names, text]): [string, Renderer] => [names, () => text]),
];

/** Text templates whose name has another meaning on other wikis. */
export const TEXT_TEMPLATES_BY_LANGUAGE: Record<string, RendererTable> = {
  es: [['cita', renderBlockQuotation]],
  fr: [['citation', ([text]) => text && `« ${text} »`]],
  it: [['cn', renderOptionalText]],
};
