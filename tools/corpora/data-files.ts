/** The files of the data directory, each with its source files and converter. */
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import type { DataFile } from './build-corpora.js';
import {
  convertCatalanTrainingSplit,
  parseAncoraFiles,
  selectCatalanDocuments,
  serializeAncoraConll,
} from './converters/ancora.js';
import { convertArabicPud } from './converters/arabic-pud.js';
import { convertDemocrat } from './converters/democrat.js';
import { removeUnclosedBrackets } from './converters/entity-brackets.js';
import { applyModelLabels } from './converters/model-labels.js';
import { convertNarc } from './converters/narc.js';
import { convertPcc } from './converters/pcc.js';
import { convertRucor } from './converters/rucor.js';
import { createTranscripts } from './converters/transcripts.js';
import type { GitClient } from './git-client.js';
import {
  convertCorpus,
  parseJsonLines,
  serializeE2e,
  serializeJsonLines,
  toTokenizedRecords,
  type TokenizedRecord,
} from './records.js';
import { repositories, type Repository } from './repositories.js';

type TextLoader = (git: GitClient, split: string) => string | Promise<string>;
type RecordLoader = (git: GitClient, split: string) => TokenizedRecord[] | Promise<TokenizedRecord[]>;

const ALL_SPLITS = ['train', 'dev', 'test'];
const TRAIN_AND_DEV = ['train', 'dev'];

function readAsset(path: string): string {
  return readFileSync(new URL(path, import.meta.url), 'utf8');
}

function readTsv(path: string): string[][] {
  return readAsset(path)
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split('\t'));
}

/** The names of the documents in a split, in order. */
function readSplit(corpus: string, split: string): string[] {
  return readTsv(`splits/${corpus}.tsv`).flatMap(([rowSplit, name]) => (rowSplit === split ? name : []));
}

/** Reads the file of each of `names`. Its path is `pattern` with the name for `*`. */
function readNamedFiles(git: GitClient, repository: Repository, pattern: string, names: string[]): string[] {
  return git.readTexts(
    repository,
    names.map((name) => pattern.replace('*', () => name)),
  );
}

function createSplitLoader(corpus: string, repository: Repository, pattern: string) {
  return (git: GitClient, split: string): string =>
    readNamedFiles(git, repository, pattern, readSplit(corpus, split)).join('');
}

function toRecordLoader(loadText: TextLoader): RecordLoader {
  return async (git, split) => convertCorpus(await loadText(git, split));
}

function defineCorpusFiles(corpus: string, splits: string[], extension: string, loadText: TextLoader): DataFile[] {
  return splits.map((split) => ({
    path: `corpora/${corpus}/${split}.${extension}.gz`,
    build: (git) => loadText(git, split),
  }));
}

function defineTrainingFiles(corpus: string, splits: string[], loadRecords: RecordLoader): DataFile[] {
  return splits.map((split) => ({
    path: `training/${corpus}.${split}.jsonl.gz`,
    build: async (git) => serializeJsonLines(await loadRecords(git, split)),
  }));
}

function defineCopy(corpus: string, repository: Repository, source: string, name = posix.basename(source)): DataFile {
  return { path: `corpora/${corpus}/${name}`, build: (git) => git.readTexts(repository, [source])[0] };
}

const loadGum = createSplitLoader('en-gum', repositories.gum, 'dep/*.conllu');
const loadGumExtra = createSplitLoader('en-gum', repositories.gumTreebank, 'not-to-release/sources/*.conllu');
const loadLitbank = createSplitLoader('en-litbank', repositories.litbank, 'coref/conll/*.conll');
const loadOpenboek = createSplitLoader('nl-openboek', repositories.openboek, 'coref/*.conll');
const loadFrenchLitbank = createSplitLoader(
  'fr-litbank',
  repositories.frenchLitbank,
  'litbank-fr/data/connlu/*.conllu',
);

function loadOntogum(git: GitClient, split: string): string {
  const names = [...readSplit('en-gum', split), ...readSplit('en-gum', `${split}-noncommercial`)].sort();
  return readNamedFiles(git, repositories.gum, 'coref/ontogum/conllu/*.conllu', names).join('');
}

function loadSpanishAncora(git: GitClient, split: string) {
  const names = readSplit('es-ancora', split);
  return parseAncoraFiles(names, readNamedFiles(git, repositories.ancora, 'ancora-3.0.1es/*.tbf.xml', names));
}

function loadCatalanAncora(git: GitClient, split: string): string {
  const [treebank] = git.readTexts(repositories.catalanAncora, [`ca_ancora-ud-${split}.conllu`]);
  return selectCatalanDocuments(treebank, readSplit('ca-ancora', split));
}

function loadGerdracor(git: GitClient, split: string): string {
  const names = readSplit('de-gerdracor', split);
  const scenes = readNamedFiles(git, repositories.gerdracor, 'conll/part/*.CoNLL2012.conll', names);
  return scenes.map((scene) => `${scene.replaceAll('\r', '')}\n`).join('');
}

async function loadKoconovel(git: GitClient, split: string): Promise<TokenizedRecord[]> {
  const names = readSplit('ko-koconovel', split);
  const parts = readNamedFiles(git, repositories.koconovel, 'data/conll/omniscent_separate/*.conll', names);
  return (await convertCorpus(parts.join('\n').replaceAll('\r', ''))).map(({ sentences, clusters }, index) => {
    const [directory, part] = names[index].split('/');
    return { id: `(koconovel_${parseInt(directory)}); part ${part.padStart(3, '0')}`, sentences, clusters };
  });
}

function loadNarc(git: GitClient, split: string, standard: string): TokenizedRecord[] {
  const names = readSplit(`no-narc-${standard}`, split);
  const [texts, annotations] = ['txt', 'ann'].map((extension) =>
    readNamedFiles(git, repositories.narc, `data/v1.0/annotation_${standard}/*.${extension}`, names),
  );
  return names.map((name, index) => convertNarc(name, texts[index], annotations[index]));
}

function loadRucor(git: GitClient, split: string): TokenizedRecord[] {
  const [tokens, groups] = git.readTexts(repositories.rucor, ['data/Tokens.txt', 'data/groups.json']);
  return convertRucor(tokens, groups, readSplit('ru-rucor', split));
}

const DEMOCRAT_DEV = 'democrat_dem1921/dem1921_sg_cut2000.dev';
const PCC_DEV =
  'kod/data/raw/corefud-1.4/extracted/CorefUD-1.4-public/data/CorefUD_Polish-PCC/pl_pcc-corefud-dev.conllu.mentions1';
const WINOBIAS_SETS = ['type1_anti', 'type1_pro', 'type2_anti', 'type2_pro'];

/** Files that recipes or figures name and that have no converter. */
const UNAVAILABLE_PATHS = [
  'corpora/es-ancora-corefud/dev.conllu.gz',
  'corpora/ru-rucor/dev.conllu.gz',
  'training/ar-bible.train.jsonl.gz',
  'training/en-written.train.jsonl.gz',
  'training/id-indocoref.train.jsonl.gz',
  'training/ja-wac.train.jsonl.gz',
  'wiki/eswiki-2010-head.xml.gz',
  'wiki/eswiki-assembled.xml.gz',
  'wiki/nlwiki-2014-sample.xml.gz',
];

export const dataFiles: DataFile[] = [
  ...defineTrainingFiles('ar-pud', ['train'], (git) =>
    convertArabicPud(git.readTexts(repositories.arabicPud, ['ar_pud-ud-test.conllu'])[0]),
  ),

  defineCopy('ca-ancora', repositories.catalanAncora, 'LICENSE.txt'),
  ...defineCorpusFiles('ca-ancora', ['dev', 'test'], 'conllu', loadCatalanAncora),
  ...defineTrainingFiles('ca-ancora', ['train'], (git, split) =>
    convertCatalanTrainingSplit(loadCatalanAncora(git, split)),
  ),
  ...defineTrainingFiles('ca-ancora', ['dev'], toRecordLoader(loadCatalanAncora)),

  defineCopy('de-gerdracor', repositories.gerdracor, 'LICENSE'),
  defineCopy('de-gerdracor', repositories.gerdracor, 'conll/Emilia.xml.rksp.0.CoNLL2012.conll', 'emilia.conll.gz'),
  ...defineCorpusFiles('de-gerdracor', ['dev'], 'conll', loadGerdracor),
  ...defineTrainingFiles('de-gerdracor', TRAIN_AND_DEV, toRecordLoader(loadGerdracor)),

  ...defineTrainingFiles('en-fantasycoref', ['train'], (git) =>
    convertCorpus(git.readTexts(repositories.fantasyCoref, ['data/GFT_split1/dev.english.v4_gold_conll'])[0]),
  ),

  defineCopy('en-gap', repositories.gap, 'LICENSE'),
  defineCopy('en-gap', repositories.gap, 'gap-development.tsv', 'gap-development.tsv.gz'),

  defineCopy('en-gum', repositories.gum, 'LICENSE.txt'),
  ...defineCorpusFiles('en-gum', [...ALL_SPLITS, 'train-noncommercial'], 'conllu', loadGum),
  ...defineTrainingFiles('en-gum', TRAIN_AND_DEV, toRecordLoader(loadGum)),
  ...defineTrainingFiles('en-gum-extra', ['train'], (git) => toRecordLoader(loadGumExtra)(git, 'extra')),
  ...defineTrainingFiles('en-gum-transcript', ['train'], async (git, split) =>
    createTranscripts(await toRecordLoader(loadGum)(git, split), readTsv('splits/en-gum-transcript.tsv')),
  ),
  ...defineCorpusFiles('en-ontogum', ALL_SPLITS, 'conllu', loadOntogum),

  ...defineCorpusFiles('en-litbank', ALL_SPLITS, 'conll', loadLitbank),
  ...defineTrainingFiles('en-litbank', TRAIN_AND_DEV, toRecordLoader(loadLitbank)),

  defineCopy('en-winobias', repositories.winobias, 'LICENSE'),
  ...WINOBIAS_SETS.map((set) =>
    defineCopy(
      'en-winobias',
      repositories.winobias,
      `WinoBias/wino/data/conll_format/dev_${set}_stereotype.v4_auto_conll`,
    ),
  ),

  ...['COPYRIGHT', 'LICENCE-DBCL', 'LICENCE-ODBL'].map((name) =>
    defineCopy('es-ancora', repositories.ancora, `ancora-3.0.1es/${name}`),
  ),
  ...defineCorpusFiles('es-ancora', ALL_SPLITS, 'conll', async (git, split) =>
    serializeAncoraConll(await loadSpanishAncora(git, split)),
  ),
  ...defineTrainingFiles('es-ancora', ALL_SPLITS, async (git, split) =>
    toTokenizedRecords(await loadSpanishAncora(git, split)),
  ),

  defineCopy('fr-democrat', repositories.democrat, `${DEMOCRAT_DEV}.conll`, 'dev.conll.gz'),
  defineCopy('fr-democrat', repositories.democrat, `${DEMOCRAT_DEV}.jsonlines`, 'dev.jsonlines.gz'),
  ...defineTrainingFiles('fr-democrat', ['train'], (git) =>
    convertDemocrat(git.readFiles(repositories.democrat, ['democrat/db_demjur_base.zip'])[0]),
  ),

  ...defineCorpusFiles('fr-litbank', ['dev', 'test'], 'conllu', loadFrenchLitbank),
  ...defineTrainingFiles('fr-litbank', ['train'], (git, split) =>
    convertCorpus(removeUnclosedBrackets(loadFrenchLitbank(git, split))),
  ),

  ...defineTrainingFiles('ko-koconovel', ['train'], loadKoconovel),

  ...defineCorpusFiles('nl-openboek', ALL_SPLITS, 'conll', loadOpenboek),
  ...defineTrainingFiles('nl-openboek', TRAIN_AND_DEV, toRecordLoader(loadOpenboek)),

  ...defineCorpusFiles('no-narc-bokmaal', ['dev', 'test'], 'jsonlines', (git, split) =>
    serializeE2e(loadNarc(git, split, 'bokmaal')),
  ),
  ...defineTrainingFiles('no-narc-bokmaal', TRAIN_AND_DEV, (git, split) => loadNarc(git, split, 'bokmaal')),
  ...defineTrainingFiles('no-narc-nynorsk', ['train'], (git, split) => loadNarc(git, split, 'nynorsk')),

  ...defineTrainingFiles('pl-pcc', ['train'], (git) => convertPcc(git.readFiles(repositories.pcc, [PCC_DEV])[0])),

  ...defineCorpusFiles('ru-rucor', ['test'], 'jsonlines', (git, split) => serializeE2e(loadRucor(git, split))),
  ...defineTrainingFiles('ru-rucor', TRAIN_AND_DEV, loadRucor),

  ...['ar', 'de', 'en', 'it', 'nl', 'pt', 'zh'].flatMap((language) =>
    defineTrainingFiles(`${language}-labelled`, language === 'ar' ? ALL_SPLITS : TRAIN_AND_DEV, (git, split) =>
      applyModelLabels(git, parseJsonLines(readAsset(`labels/${language}-labelled.${split}.jsonl`))),
    ),
  ),

  ...UNAVAILABLE_PATHS.map((path) => ({ path })),
];
