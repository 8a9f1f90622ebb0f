/** An unfinished run keeps a copy of each shipped teacher, since a release may replace or remove the original. */
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { cp, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { EncoderOptions } from '@coref/encoder';
import type { SpanModel } from '@coref/span-model';
import { loadMembers } from '../loop/initialize-model.js';
import type { Stage } from '../recipe/stage-schema.js';
import { findShippedDirectories } from './shipped-models.js';

const COPIES_DIRECTORY = 'shipped-teachers.cache';

/** For each teacher, the directories of its copied members, or undefined if the copy is missing or corrupt. */
export type TeacherCopies = readonly (string[] | undefined)[];

/** Hashes every file of the copies in `runDirectory`, so a run calls it once. */
export function verifyTeacherCopies({ teacher = [] }: Stage, runDirectory: string): TeacherCopies {
  return teacher.map((_, index) => verifyTeacherCopy(runDirectory, index));
}

function verifyTeacherCopy(runDirectory: string, teacherIndex: number): string[] | undefined {
  const copy = join(runDirectory, COPIES_DIRECTORY, String(teacherIndex));
  const checksumPath = `${copy}.sha256`;
  if (![copy, checksumPath].every(existsSync) || readFileSync(checksumPath, 'utf8') !== hashDirectory(copy)) return;
  return readdirSync(copy).map((_, member) => join(copy, String(member)));
}

function hashDirectory(directory: string): string {
  const hash = createHash('sha256');
  for (const name of readdirSync(directory, { recursive: true, encoding: 'utf8' }).sort()) {
    const path = join(directory, name);
    if (statSync(path).isFile()) hash.update(readFileSync(path));
  }
  return hash.digest('hex');
}

/** Loads the members of the stage's teachers, from `copies` where there are any. */
export function loadTeachers(
  { teacher = [] }: Stage,
  copies: TeacherCopies | undefined,
  options: EncoderOptions,
): Promise<SpanModel[]> {
  const sources = teacher.map((model, index) => copies?.[index] ?? model);
  return loadMembers(sources.flat(), options);
}

/** Copies each shipped teacher that has no intact copy. */
export async function copyShippedTeachers(
  stage: Stage,
  runDirectory: string,
  copies = verifyTeacherCopies(stage, runDirectory),
): Promise<void> {
  for (const [index, model] of (stage.teacher ?? []).entries()) {
    const members = findShippedDirectories(model);
    if (!members || copies[index]) continue;
    // The rename is atomic, so a killed process leaves no partial copy under the final name.
    const temporary = join(runDirectory, COPIES_DIRECTORY, 'incomplete');
    await rm(temporary, { recursive: true, force: true });
    for (const [member, source] of members.entries())
      await cp(source, join(temporary, String(member)), { recursive: true });
    const copy = join(runDirectory, COPIES_DIRECTORY, String(index));
    await rm(copy, { recursive: true, force: true });
    await writeFile(`${copy}.sha256`, hashDirectory(temporary));
    await rename(temporary, copy);
  }
}

export function removeTeacherCopies(runDirectory: string): Promise<void> {
  return rm(join(runDirectory, COPIES_DIRECTORY), { recursive: true, force: true });
}
