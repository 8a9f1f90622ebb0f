import type { Renderer, RendererTable } from './renderer.js';

const RANGE = /^(?:[-–x×]|to|and|or|by|a|y|e|tot|en)(?:\(-\))?$/;
const UNITS = new Map(
  Object.entries({ C: '°C', F: '°F', km2: 'km²', m2: 'm²', m3: 'm³', sqmi: 'sq mi', sqft: 'sq ft' }),
);
const CURRENCY_SYMBOLS = { 'us$,usd,us dollar': 'US$', 'gbp,£': '£', 'eur,€': '€', 'jpy,¥': '¥', 'aud,a$': 'A$' };

/** Renders the quantity without its conversion: "5 to 10 km", "6 ft 2 in". */
const renderQuantity: Renderer = (args) => {
  let end = 1;
  while (RANGE.test(args[end] ?? '')) end += 2;
  end += /^[\d.]+$/.test(args[end + 1] ?? '') && /^(?:in|oz|lb)$/.test(args[end + 2] ?? '') ? 3 : 1;
  const parts = args.slice(0, end).map((part) => UNITS.get(part) ?? part.replace('(-)', ''));
  return parts.join(' ').replace(/ [-–] /g, '–');
};

const formatPower = (named: Map<string, string>): string => (named.has('e') ? `×10^${named.get('e')}` : '');

/** Renders a value followed by units and their exponents: {{unité|3|m|2}} is "3 m²". */
const renderValueWithUnits: Renderer = ([value, ...units], named) => {
  const exponents: Record<string, string> = { 2: '²', 3: '³' };
  const suffixes = units.map((unit) =>
    /^-?\d$/.test(unit) ? (exponents[unit] ?? `^${unit}`) : unit && ` ${UNITS.get(unit) ?? unit}`,
  );
  const rangeEnds = ['à', 'et', 'ou'].map((word) => (named.has(word) ? ` ${word} ${named.get(word)}` : ''));
  return value && value + rangeEnds.join('') + formatPower(named) + suffixes.join('');
};

const renderFraction: Renderer = (args) =>
  args.length > 2 ? `${args[0]} ${args[1]}/${args[2]}` : args.length > 1 ? args.join('/') : args[0] && `1/${args[0]}`;

const renderMeasurement: Renderer = ([value], named) =>
  value && [value + formatPower(named), named.get('u') ?? named.get('ul')].join(' ').trim();

export const NUMBER_TEMPLATES: RendererTable = [
  ['formatnum,nts,number table sorting,numero,getal,رقم,عدد', ([value]) => value],
  ['convert,cvt,convertir,حول,تحويل', renderQuantity],
  ['unité,unidad,nombre,nb,nbr,num', renderValueWithUnits],
  ['m', ([value, ...unit]) => value && `${value} ${unit.join('')}`],
  ['val', renderMeasurement],
  // With an argument the template is the English power of ten, and without one the French ordinal suffix.
  ['e', ([power]) => (power ? `×10^${power}` : 'e')],
  ['frac,sfrac,fraction,fracción,breuk,كسر', renderFraction],
  ['euro,euros', ([value]) => `${value ?? ''} €`],
  ['n°,numéro', ([value]) => `n° ${value ?? ''}`],
  ['heure,heures', ([hour, minute]) => hour && `${hour} h ${minute ?? ''}`.trim()],
  ...Object.entries(CURRENCY_SYMBOLS).map(([names, symbol]): [string, Renderer] => [
    names,
    ([value]) => symbol + (value ?? ''),
  ]),
];
