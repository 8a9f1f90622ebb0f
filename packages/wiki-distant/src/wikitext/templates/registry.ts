import { UNKNOWN, REMOVED } from '../sentinels.js';
import { isAnnotationTemplate } from './annotations.js';
import { DATE_TEMPLATES, DATE_TEMPLATES_BY_LANGUAGE } from './dates.js';
import { LINK_TEMPLATES } from './links.js';
import { NUMBER_TEMPLATES } from './numbers.js';
import type { Renderer, RendererTable } from './renderer.js';
import { renderFirstArgument, TEXT_TEMPLATES, TEXT_TEMPLATES_BY_LANGUAGE } from './text.js';

const indexByName = (table: RendererTable, prefix = ''): [string, Renderer][] =>
  table.flatMap(([names, renderer]) => names.split(',').map((name): [string, Renderer] => [prefix + name, renderer]));

/** Keyed by `name`, or by `lang:name` for a template of one wiki. */
const RENDERERS = new Map([
  ...[TEXT_TEMPLATES, DATE_TEMPLATES, NUMBER_TEMPLATES, LINK_TEMPLATES].flatMap((table) => indexByName(table)),
  ...[TEXT_TEMPLATES_BY_LANGUAGE, DATE_TEMPLATES_BY_LANGUAGE]
    .flatMap((tables) => Object.entries(tables))
    .flatMap(([lang, table]) => indexByName(table, `${lang}:`)),
]);

const NAME = /\s{0,20}(?:(?:template|plantilla|sjabloon|modèle|قالب):)?(#tag:ref|[^|{}:\n]{1,40})\s{0,20}[|:}]/iy;
const ARGUMENT_NAME = /^\s*([\p{L}\d_-]{1,30})\s*=/u;
/** French ordinals are templates named by their own text: {{1er}}, {{2e}}, {{XIXe}}, {{XIXe siècle}}. */
const FRENCH_ORDINAL = /^(?:\d+|[IVXL]+)(?:er?|re)(?: siècle)?$/;

/**
 * Renders a template whose nested templates are already rendered.
 * @param nameOffset the offset in `wikitext` after the opening braces
 * @param getBody returns the text between the braces; it is called only for a known template
 * @returns wikitext, REMOVED for an annotation, or UNKNOWN if the template's words are unknown
 */
export function renderTemplate(wikitext: string, nameOffset: number, getBody: () => string, lang?: string): string {
  NAME.lastIndex = nameOffset;
  const rawName = NAME.exec(wikitext)?.[1].trim().replaceAll('_', ' ');
  if (rawName === undefined) return UNKNOWN;
  const name = rawName.toLowerCase();
  const renderer = findRenderer(name, lang);
  if (renderer) return renderer(...parseArguments(getBody())) || UNKNOWN;
  if (lang === 'fr' && FRENCH_ORDINAL.test(rawName)) return [rawName, ...parseArguments(getBody())[0]].join(' ');
  return name === '#tag:ref' || isAnnotationTemplate(name) ? REMOVED : UNKNOWN;
}

function findRenderer(name: string, lang?: string): Renderer | undefined {
  if (name.startsWith('lang-') || name.startsWith('لغة-')) return renderFirstArgument;
  return RENDERERS.get(`${lang}:${name}`) ?? RENDERERS.get(name);
}

function parseArguments(body: string): Parameters<Renderer> {
  // A parser function's first argument follows a colon: {{formatnum:12}}.
  const separatorIndex = body.search(/\||(?<=formatnum\s{0,20}):|$/i);
  const args: string[] = [];
  const named = new Map<string, string>();
  for (const argument of splitArguments(body.slice(separatorIndex + 1))) {
    const name = ARGUMENT_NAME.exec(argument);
    const value = argument.slice(name?.[0].length ?? 0).trim();
    if (!name) args.push(value);
    else if (/^\d$/.test(name[1])) args[Number(name[1]) - 1] = value;
    else named.set(name[1], value);
  }
  return [Array.from(args, (value: string | undefined) => value ?? ''), named];
}

/** Splits at the pipes that are outside links. */
function splitArguments(text: string): string[] {
  const parts: string[] = [];
  let depth = 0;
  let start = 0;
  for (const { 0: token, index } of text.matchAll(/\[\[|\]\]|\|/g)) {
    if (token !== '|') depth = Math.max(0, depth + (token === '[[' ? 1 : -1));
    else if (depth === 0) {
      parts.push(text.slice(start, index));
      start = index + 1;
    }
  }
  return text ? [...parts, text.slice(start)] : [];
}
