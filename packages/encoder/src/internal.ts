export { readJson } from './json-file.js';
