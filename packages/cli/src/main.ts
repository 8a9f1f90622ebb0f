#!/usr/bin/env node
import { run } from './program.js';

// `npm run` changes to the repository root, but relative paths are resolved against the user's working directory.
if (process.env.npm_lifecycle_event === 'coref' && process.env.INIT_CWD) process.chdir(process.env.INIT_CWD);

void run(process.argv.slice(2)).then((status) => (process.exitCode = status));
