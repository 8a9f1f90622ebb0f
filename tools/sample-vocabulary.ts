/**
 * Prints a seeded random sample of the packages' function names, comments and error messages, for a vocabulary review.
 *
 *     npx tsx tools/sample-vocabulary.ts [--seed 0] [--functions 100] [--comments 60] [--messages 50] [PATTERN...]
 *
 * The population is every `.ts` file under a package's `src` except tests, or the files that match the patterns.
 * - Functions: function declarations, methods, and variables that a function initializes, at any depth.
 * - Comments: block comments, and runs of consecutive line comments.
 * - Messages: string arguments of error constructors and of functions named like `createXError` or `error`.
 */
import { readFileSync } from 'node:fs';
import { Random } from '@coref/core';
import { Command } from 'commander';
import { globSync } from 'tinyglobby';
import ts from 'typescript';

type Category = 'functions' | 'comments' | 'messages';

const command = new Command('sample-vocabulary')
  .argument('[patterns...]')
  .option('--seed <integer>', 'the random seed', Number, 0)
  .option('--functions <count>', 'the number of function names', Number, 100)
  .option('--comments <count>', 'the number of comments', Number, 60)
  .option('--messages <count>', 'the number of error messages', Number, 50)
  .parse();
const options = command.opts<Record<Category | 'seed', number>>();
const population: Record<Category, string[]> = { functions: [], comments: [], messages: [] };

function getFunctionName(node: ts.Node): string | undefined {
  if (ts.isFunctionDeclaration(node) || ts.isMethodDeclaration(node)) return node.body && node.name?.getText();
  if (!ts.isVariableDeclaration(node) || !node.initializer) return undefined;
  return ts.isArrowFunction(node.initializer) || ts.isFunctionExpression(node.initializer)
    ? node.name.getText()
    : undefined;
}

function getErrorMessage(node: ts.Node): string | undefined {
  if (!ts.isNewExpression(node) && !ts.isCallExpression(node)) return undefined;
  if (!/error$/i.test(node.expression.getText())) return undefined;
  const text = node.arguments?.map((argument) => argument.getText()).join(', ');
  return text && /['"`].*\w \w/s.test(text) ? text : undefined;
}

function collectItems(path: string): void {
  const file = ts.createSourceFile(path, readFileSync(path, 'utf8'), ts.ScriptTarget.Latest, true);
  const addItem = (category: Category, position: number, text: string | undefined) => {
    const line = file.getLineAndCharacterOfPosition(position).line + 1;
    if (text) population[category].push(`${path}:${line}\t${text.replace(/\s+/g, ' ')}`);
  };
  const commentsByOffset = new Map<number, ts.CommentRange>();
  const visitNode = (node: ts.Node): void => {
    addItem('functions', node.getStart(), getFunctionName(node));
    addItem('messages', node.getStart(), getErrorMessage(node));
    const ranges = [ts.getLeadingCommentRanges(file.text, node.pos), ts.getTrailingCommentRanges(file.text, node.end)];
    for (const range of ranges.flatMap((each) => each ?? [])) commentsByOffset.set(range.pos, range);
    ts.forEachChild(node, visitNode);
  };
  ts.forEachChild(file, visitNode);

  const comments: ts.CommentRange[] = [];
  for (const range of [...commentsByOffset.values()].sort((a, b) => a.pos - b.pos)) {
    const previous = comments.at(-1);
    const areLineComments = [previous, range].every((each) => each?.kind === ts.SyntaxKind.SingleLineCommentTrivia);
    if (previous && areLineComments && !file.text.slice(previous.end, range.pos).trim()) previous.end = range.end;
    else comments.push({ ...range });
  }
  for (const { pos, end } of comments) addItem('comments', pos, file.text.slice(pos, end));
}

const paths = command.args.length > 0 ? globSync(command.args) : globSync(['packages/*/src/**/*.ts', '!**/*.test.ts']);
for (const path of paths.sort()) collectItems(path);
for (const [category, items] of Object.entries(population)) {
  const random = new Random(options.seed, category);
  const remaining = [...items];
  const count = Math.min(options[category as Category], items.length);
  console.log(`# ${category}: ${count} of ${items.length}, seed ${options.seed}`);
  for (let index = 0; index < count; index++) console.log(remaining.splice(random.nextInteger(remaining.length), 1)[0]);
}
