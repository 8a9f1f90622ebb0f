import { fileURLToPath } from 'node:url';

/** The entry point of the built `coref` command. */
export const MAIN_PATH = fileURLToPath(new URL('../../../packages/cli/dist/main.js', import.meta.url));
