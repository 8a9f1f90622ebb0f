import type { Architecture } from '@coref/span-model';

export interface Format1Model {
  /** The model's hash, as `hashShippedModel` computes it. */
  hash: string;
  /** The keys in which the single models differ from each other. */
  architecture?: Pick<Architecture, 'tuning' | 'readLayers' | 'windowTokens'>;
}

function describeModel(hash: string, layers: number, rank: number, readLayers: number[], windowTokens = 512) {
  return { hash, architecture: { tuning: { method: 'adapters' as const, layers, rank }, readLayers, windowTokens } };
}

const base = describeModel('0d77abb66e0cf9cc98fb1079bed7758bc3bacf78656441ab0e9e2bb46f90af35', 6, 48, [8, 10, 12]);
const continued = describeModel('267730d9b99ca1b00061bd7a853497a9f399e39013531c75cd171c640363dc68', 4, 48, [8, 10]);
const wikipedia = describeModel('a5a790fe2a8f2c39374b4815edc3a5f8dff61718e5f19cac3946135decc7aeee', 4, 48, [8, 10]);

/** The models that shipped in format 1, by name. Runs of that release have no `origin` that would describe them. */
export const format1Models = new Map<unknown, Format1Model>([
  ['base', base],
  ['fast', describeModel('34856176d66139e546325bce1d101dc6c7a05e50f3a0abebcdcd5947a3390bef', 4, 64, [5, 6], 256)],
  ['balanced', describeModel('4dff593b38b34c725d6f0aa44c91fc64c3744a488884f41abe5de33700952ab9', 2, 48, [8])],
  ['accurate/continued', continued],
  ['accurate/wikipedia', wikipedia],
  ['accurate', { hash: [base, continued, wikipedia].map(({ hash }) => hash).join() }],
]);
