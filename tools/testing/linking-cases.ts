import { readFileSync } from 'node:fs';
import type { CharSpan, Scorer } from '@coref/core';
import { resolveWith } from '@coref/resolver';
import type { Resolution, ResolvedCluster, Turn } from '@coref/resolver';

/** The `occurrence`-th whole-word match of `text`, from 0. */
interface Phrase {
  text: string;
  occurrence: number;
}

export interface LinkingCase {
  kind: string;
  lang: string;
  text: string;
  turns?: Turn[];
  same: Phrase[][];
  different: Phrase[][];
  rewritten?: string;
  nameOneOf?: string[];
  nameMustInclude?: string[];
}

export function readLinkingFixture(name: string): string {
  return readFileSync(new URL(`../fixtures/linking/${name}`, import.meta.url), 'utf8');
}

export function readLinkingRecords<T>(name: string): T[] {
  return readLinkingFixture(name)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as T);
}

export function readLinkingCases(): LinkingCase[] {
  return readLinkingRecords('cases.jsonl');
}

function locatePhrase(text: string, phrase: Phrase): CharSpan {
  const escaped = phrase.text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
  const { index } = [...text.matchAll(new RegExp(`(?<!\\p{sc=Latin})${escaped}(?!\\p{sc=Latin})`, 'gu'))][
    phrase.occurrence
  ];
  return { start: index, end: index + phrase.text.length };
}

/** Returns the cluster of the shortest overt mention that covers `phrase`, or of one that lacks only its final "'s". */
export function findCluster({ text, clusters }: Resolution, phrase: Phrase): ResolvedCluster | undefined {
  const { start, end } = locatePhrase(text, { ...phrase, text: phrase.text.replace(/'s$/, '') });
  return clusters
    .flatMap((cluster) => cluster.mentions.map((mention) => ({ cluster, mention })))
    .filter(({ mention }) => !mention.kind && mention.start <= start && mention.end >= end)
    .sort((a, b) => a.mention.text.length - b.mention.text.length)[0]?.cluster;
}

/** Resolves a case, and describes each of its expectations that fails. */
export async function listCaseFailures(scorer: Scorer, linkingCase: LinkingCase): Promise<string[]> {
  const { text, turns, lang, same, different, rewritten, nameOneOf, nameMustInclude } = linkingCase;
  const options = { lang, singletons: true, rewrite: rewritten !== undefined };
  const result: Resolution = await resolveWith(scorer, turns ? { turns } : { text }, options);
  const areLinked = ([a, b]: Phrase[]) =>
    findCluster(result, a) !== undefined && findCluster(result, a) === findCluster(result, b);
  const formatPair = (pair: Phrase[]) => pair.map((phrase) => `${phrase.text}#${phrase.occurrence}`).join(', ');
  const failures = [
    ...same.filter((pair) => !areLinked(pair)).map((pair) => `not linked: ${formatPair(pair)}`),
    ...different.filter(areLinked).map((pair) => `linked: ${formatPair(pair)}`),
  ];
  if (result.rewritten && result.rewritten.text !== rewritten) failures.push(`rewritten: ${result.rewritten.text}`);
  const name = (same[0] && findCluster(result, same[0][0])?.name) ?? '';
  const isNameValid =
    (nameOneOf?.includes(name) ?? true) && (nameMustInclude ?? []).every((part) => name.includes(part));
  return isNameValid ? failures : [...failures, `name: ${name}`];
}
