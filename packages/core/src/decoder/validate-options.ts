import { constraintNames } from '../constraints/constraint-names.js';
import { implicitKinds } from '../document/types.js';
import type { Document } from '../document/types.js';
import type { Scorer } from '../scorer/types.js';
import { validateArgument } from '../utils/validate-argument.js';

type Rule = [name: string, isValid: (value: unknown) => boolean, expected: string];

function createRangeRule(name: string, min: number, max = Infinity): Rule {
  const expected = max === Infinity ? `a number of at least ${min}` : `a number from ${min} to ${max}`;
  return [name, (value) => typeof value === 'number' && value >= min && value <= max, expected];
}

function formatChoices(choices: readonly string[]): string {
  return choices.map((choice) => `"${choice}"`).join(' or ');
}

function createChoiceRule(name: string, choices: readonly string[]): Rule {
  return [name, (value) => choices.includes(value as string), formatChoices(choices)];
}

function createSubsetRule(name: string, choices: readonly string[]): Rule {
  const isValid = (value: unknown) => Array.isArray(value) && value.every((item) => choices.includes(item));
  return [name, isValid, `an array of ${formatChoices(choices)}`];
}

const RULES: Rule[] = [
  createRangeRule('maxSpanWidth', 1),
  createRangeRule('spansPerWord', 0),
  createRangeRule('threshold', 0, 1),
  createRangeRule('blockWords', 1),
  createChoiceRule('pruning', ['positive', 'top']),
  createChoiceRule('link', ['antecedent', 'entity']),
  createSubsetRule('implicitKinds', implicitKinds),
  createSubsetRule('constraints', constraintNames),
  ['antecedents', (value) => value === null || (value as number) >= 1, 'null or a number of at least 1'],
  ['mentions', Array.isArray, 'an array of spans'],
  ['lang', (value) => typeof value === 'string', 'a language tag'],
];

/** @throws InputError for an argument of `decode` that is invalid, or that the decoder would misinterpret. */
export function validateDecodeArguments(scorer: Scorer, document: Document, options: Record<string, unknown>): void {
  validateArgument('scorer', scorer, typeof scorer?.open === 'function' && Boolean(scorer.decoding), 'a Scorer');
  validateArgument(
    'document',
    document,
    Array.isArray(document?.words),
    'a Document, such as documentFromText returns',
  );
  const defaults: Record<string, unknown> = { ...scorer.decoding };
  for (const [name, isValid, expected] of RULES) {
    const value = options[name] === undefined ? defaults[name] : options[name];
    if (value !== undefined) validateArgument(name, value, isValid(value), expected);
  }
}
