import { expect, test } from 'vitest';
import { CorefError, DeviceError, InputError, ModelError } from './errors.js';

test.each([
  [CorefError, 'ERR_COREF'],
  [InputError, 'ERR_COREF_INPUT'],
  [ModelError, 'ERR_COREF_MODEL'],
  [DeviceError, 'ERR_COREF_DEVICE'],
])('%o has the default code %s, which the code option replaces', (ErrorClass, code) => {
  const cause = new Error('cause');
  expect(new ErrorClass('message', { cause })).toMatchObject({ code, cause, message: 'message' });
  expect(new ErrorClass('message', { code: 'ERR_COREF_OTHER' }).code).toBe('ERR_COREF_OTHER');
});
