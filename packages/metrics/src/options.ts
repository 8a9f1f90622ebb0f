import { createArgumentError } from '@coref/core/internal';

export const MATCHES = ['exact', 'head', 'partial'] as const;
export type Match = (typeof MATCHES)[number];

const REFERENCES = ['conll', 'corefud'] as const;
/** The reference scorer to follow where the two differ: on duplicate mentions, and on BLANC's empty link classes. */
export type Reference = (typeof REFERENCES)[number];

const ZERO_MATCHES = ['dependent', 'linear'] as const;

export interface ScoreOptions {
  /** The criterion for matching a response mention to a key mention. Default: `exact`. */
  match?: Match;
  /** False removes one-mention clusters from both sides. Default: true. */
  singletons?: boolean;
  /** False removes zero mentions and attached pronouns from both sides. Default: true. */
  implicit?: boolean;
  /** Aligns zero mentions by their dependencies, or only by position. Default: `dependent`. */
  zeros?: (typeof ZERO_MATCHES)[number];
  /** Default: `corefud` if the key was read from CoNLL-U or `match` is not `exact`, otherwise `conll`. */
  reference?: Reference;
  /**
   * Called for a missing document, an extra document or differing words, which are then scored as by the Perl scorer.
   * Without this callback, each throws an `InputError`.
   */
  onMismatch?: (message: string) => void;
  /** Called with warnings that affect the scores' interpretation, such as that mentions were matched by characters. */
  onNote?: (message: string) => void;
}

/** The scoring options after defaults are applied. */
export type Rules = Required<Pick<ScoreOptions, 'match' | 'singletons' | 'zeros' | 'reference'>>;

const OPTION_VALUES = {
  match: MATCHES,
  reference: REFERENCES,
  zeros: ZERO_MATCHES,
  singletons: [true, false],
  implicit: [true, false],
};

/** Throws an `InputError` for an option value that JavaScript callers can pass but the types exclude. */
export function checkScoreOptions(options: ScoreOptions): void {
  if (typeof options !== 'object' || !options) throw createArgumentError('options', 'an object', options);
  for (const [name, allowed] of Object.entries<readonly unknown[]>(OPTION_VALUES)) {
    const value = options[name as keyof typeof OPTION_VALUES];
    if (value === undefined || allowed.includes(value)) continue;
    throw createArgumentError(name, `one of ${allowed.map((each) => JSON.stringify(each)).join(', ')}`, value);
  }
}
