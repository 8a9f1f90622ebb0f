import { fileURLToPath } from 'node:url';
import calibrations from './calibrations.json';

/** The names of the shipped models. Each is a directory in `data`, with its model card. */
export const shippedModels = ['accurate', 'fast', 'balanced', 'base', 'small'] as const;

export const defaultModel = 'accurate';

/** The members of the shipped ensembles. Each is a directory in `data`, and also a valid model name. */
const ensembles = new Map([['accurate', ['accurate/continued', 'accurate/wikipedia']]]);

const shippedNames = new Set([...shippedModels, ...[...ensembles.values()].flat()]);

/** Returns the directory of the shipped model `name`. A path or a hub repository id is returned unchanged. */
export function modelSource(name: string): string {
  return shippedNames.has(name) ? fileURLToPath(new URL(`../data/${name}`, import.meta.url)) : name;
}

/** Returns the `modelSource` of each member if `name` is a shipped ensemble, and otherwise that of `name` alone. */
export function modelSources(name: string): string[] {
  return (ensembles.get(name) ?? [name]).map(modelSource);
}

type Calibration = Record<'singleton' | 'first' | 'linked', { slope: number; intercept: number }>;

/** Returns the confidence calibration of a shipped model or ensemble, which was fitted on the dev sets. */
export function getCalibration(name: string): Calibration | undefined {
  return new Map<string, Calibration>(Object.entries(calibrations)).get(name);
}
