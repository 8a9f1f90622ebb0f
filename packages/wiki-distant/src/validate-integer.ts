import { validateArgument } from '@coref/core/internal';

/** @throws InputError unless `value` is an integer from `min` to `max`, inclusive. */
export function validateInteger(name: string, value: number, min: number, max = Infinity): void {
  const range = max === Infinity ? `of at least ${min}` : `from ${min} to ${max}`;
  validateArgument(name, value, Number.isInteger(value) && value >= min && value <= max, `an integer ${range}`);
}
