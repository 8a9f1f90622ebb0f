import { InvalidArgumentError, Option } from 'commander';

/** Creates an argument parser for an integer from `minimum` to `maximum`, both inclusive. */
export function createIntegerParser(minimum: number, maximum = Number.MAX_SAFE_INTEGER): (text: string) => number {
  const range = maximum === Number.MAX_SAFE_INTEGER ? `of at least ${minimum}` : `from ${minimum} to ${maximum}`;
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= minimum && Number(text) <= maximum) return Number(text);
    throw new InvalidArgumentError(`Expected an integer ${range}.`);
  };
}

export function parseProbability(text: string): number {
  if (text.trim() && Number(text) >= 0 && Number(text) <= 1) return Number(text);
  throw new InvalidArgumentError('Expected a number from 0 to 1.');
}

/** The argument parser of a repeatable option. */
export function appendValue(value: string, previousValues: string[] = []): string[] {
  return [...previousValues, value];
}

export function createShardOption(): Option {
  return new Option('--shard <i/n>', 'process only shard i of n, counted from 1').argParser((text) => {
    const [index, count] = /^\d+\/\d+$/.test(text) ? text.split('/').map(Number) : [];
    if (index >= 1 && index <= count) return { index, count };
    throw new InvalidArgumentError('Expected i/n with i from 1 to n, such as 2/8.');
  });
}
