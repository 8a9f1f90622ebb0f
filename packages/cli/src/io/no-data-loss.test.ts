import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseJsonLines, readTree, runCli, type CliResult } from '#testing/cli/run-cli';
import { createTempDirectory } from '#testing/tiny';
import { trainTinyModel } from '#testing/models/tiny-model';

const root = createTempDirectory();
const modelDirectory = await trainTinyModel();
const model = ['--model', modelDirectory, '--threads', '1'];

/** A record is valid, malformed for its format, or has a byte that is not UTF-8. */
type State = 'valid' | 'malformed' | 'latin1';

const getName = (state: State): string => (state === 'latin1' ? 'Zo\xeb' : 'Ada');
const formatJson = (id: string, state: State): string =>
  JSON.stringify({ id, text: state === 'malformed' ? 7 : `${getName(state)} slept`, clusters: [[[0, 3]]] });

const FORMATS: Record<string, { format: (id: string, state: State) => string; join?: (records: string[]) => string }> =
  {
    jsonl: { format: (id, state) => `${formatJson(id, state).slice(0, state === 'malformed' ? -3 : undefined)}\n` },
    json: { format: formatJson, join: (records) => `[\n${records.join(',\n')}\n]` },
    jsonlines: {
      format: (id, state) =>
        `${JSON.stringify({ doc_key: id, sentences: [[getName(state), state === 'malformed' ? '' : 'slept']], clusters: [[[0, 0]]] })}\n`,
    },
    conll: {
      format: (id, state) =>
        `#begin document (${id}); part 000\nd 0 0 ${getName(state)} (1)\n\n${state === 'malformed' ? '' : '#end document\n'}`,
    },
    conllu: {
      format: (id, state) =>
        `# newdoc id = ${id}\n1\t${getName(state)}${'\t_'.repeat(state === 'malformed' ? 2 : 7)}\tEntity=(e1)\n\n`,
    },
    csv: {
      format: (id, state) => `${id},${getName(state)} slept${state === 'malformed' ? ', twice' : ''}\n`,
      join: (records) => `id,text\n${records.join('')}`,
    },
  };

function createFilesArbitrary(extensions: string[]) {
  const state = fc.constantFrom<State>('valid', 'valid', 'valid', 'malformed', 'latin1');
  const file = fc.record({
    extension: fc.constantFrom(...extensions),
    states: fc.array(state, { minLength: 1, maxLength: 4 }),
    isCompressed: fc.boolean(),
  });
  return fc.array(file, { minLength: 1, maxLength: 4 });
}

type Files = ReturnType<typeof createFilesArbitrary> extends fc.Arbitrary<infer T> ? T : never;

function writeInputs(files: Files) {
  const directory = mkdtempSync(join(root, 'run-'));
  const input = join(directory, 'input');
  mkdirSync(input);
  const paths = files.map(({ extension, states, isCompressed }, fileIndex) => {
    const { format, join: joinRecords = (records: string[]) => records.join('') } = FORMATS[extension];
    const bytes = Buffer.from(
      joinRecords(states.map((state, index) => format(`d${fileIndex}x${index}`, state))),
      'latin1',
    );
    const path = join(input, `${fileIndex}.${extension}${isCompressed ? '.gz' : ''}`);
    writeFileSync(path, isCompressed ? gzipSync(bytes) : bytes);
    return path;
  });
  const validIds = files.flatMap(({ states }, fileIndex) =>
    states.flatMap((state, index) => (state === 'valid' ? [`d${fileIndex}x${index}`] : [])),
  );
  const errorCount = files.flatMap(({ states }) => states).length - validIds.length;
  return { input, paths, validIds, errorCount, output: join(directory, 'output.jsonl') };
}

const listIds = (text: string): unknown[] =>
  parseJsonLines(text)
    .filter(({ error }) => !error)
    .map(({ id }) => id);

/** Each command's arguments, and the ids or the number of the documents in its output. */
const COMMANDS: Record<
  string,
  {
    getArgs: (input: string, output: string) => string[];
    getResults: (result: CliResult, output: string) => unknown[] | number;
  }
> = {
  resolve: { getArgs: (input) => [input, ...model], getResults: ({ stdout }) => listIds(stdout) },
  convert: { getArgs: (input) => [input], getResults: ({ stdout }) => listIds(stdout) },
  stats: { getArgs: (input) => [input, '--json'], getResults: ({ stdout }) => JSON.parse(stdout).documents },
  score: {
    getArgs: (input) => [input, input, '--json', '--per-document'],
    getResults: ({ stdout }) => (stdout ? JSON.parse(stdout).documents.map(({ id }: { id: string }) => id) : []),
  },
  evaluate: {
    getArgs: (input, output) => [input, '-o', output, ...model],
    getResults: ({ stdout, stderr }, output) =>
      stdout ? listIds(readFileSync(/results are in (.*)/.exec(stderr)?.[1] ?? output, 'utf8')) : [],
  },
};

test.each(Object.entries(COMMANDS))(
  '%s gives a result or an error for each record',
  async (command, { getArgs, getResults }) => {
    // In a directory, only resolve reads tables.
    const extensions = Object.keys(FORMATS).filter((extension) => command === 'resolve' || extension !== 'csv');
    const property = fc.asyncProperty(createFilesArbitrary(extensions), async (files) => {
      const { input, validIds, errorCount, output } = writeInputs(files);
      const before = readTree(input);
      const result = await runCli(command, ...getArgs(input, output));
      const results = getResults(result, output);
      expect(results).toEqual(typeof results === 'number' ? validIds.length : validIds);
      expect(new Set(result.stderr.match(/^coref: warning: .*:\d+: .*/gm)).size).toBe(errorCount);
      if (command === 'resolve') expect(parseJsonLines(result.stdout)).toHaveLength(validIds.length + errorCount);
      expect([result.status, readTree(input)]).toEqual([errorCount > 0 ? 1 : 0, before]);
    });
    await fc.assert(property, { seed: 14, numRuns: 20 });
  },
);

test.each<[string, (input: string, path: string) => string[]]>([
  ['resolve', (input, path) => [input, '-o', path, ...model]],
  ['convert', (input, path) => [input, '-o', path]],
  ['evaluate', (input, path) => [input, '-o', path, ...model]],
  ['score', (input, path) => [input, input, '--html', path]],
  ['wiki', (_, path) => [path, '-o', path]],
  ['train', (_, path) => [path, '-o', path]],
  ['bundle', (input, path) => [modelDirectory, path, '--vocabulary-size', '50', '-o', input]],
  ['export', (_, path) => ['--model', modelDirectory, '-o', path]],
])('%s fails and changes no file if its output is an input', async (command, getArgs) => {
  const property = fc.asyncProperty(createFilesArbitrary(Object.keys(FORMATS)), fc.nat(), async (files, choice) => {
    const { input, paths } = writeInputs(files);
    const before = readTree(input);
    const { status } = await runCli(command, ...getArgs(input, paths[choice % paths.length]));
    expect([status > 0, readTree(input)]).toEqual([true, before]);
  });
  await fc.assert(property, { seed: 14, numRuns: 4 });
});
