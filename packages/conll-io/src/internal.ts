export { parseJson } from './json/json-fields.js';
