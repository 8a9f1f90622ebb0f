import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** The program that `CHROMIUM_PATH` names, or else `chromium` or `google-chrome` on the `PATH`. */
export const chromiumPath =
  process.env.CHROMIUM_PATH ||
  (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((directory) => [join(directory, 'chromium'), join(directory, 'google-chrome')])
    .find(existsSync);
