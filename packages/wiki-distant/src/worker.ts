export { parsePages } from './corpus/parse-pages.js';
export { linkArticles } from './corpus/link-articles.js';
export { decodeBzip2Block } from './dump/bzip2.js';
