import { spanText } from '@coref/core';
import type { Document, Fields, Scorer } from '@coref/core';
import { decodeClusters } from './clusters/decode-clusters.js';
import { describeClusters } from './clusters/describe-clusters.js';
import { parseArgument } from './input/parse-argument.js';
import { validateTextLength, validateOptions } from './input/validate-input.js';
import { scorerSchema } from './model/model-options.js';
import { PhraseAnalyzer } from './naming/phrase-analyzer.js';
import { selectName } from './naming/select-name.js';
import { prepareDocument } from './input/prepare-document.js';
import type { Prepared } from './input/prepare-document.js';
import { rewriteResult } from './rewrite/rewrite-result.js';
import type { Input, Resolution, Resolved, ResolveOptions } from './types.js';

/**
 * Resolves one document in the calling process.
 * @param scorer A loaded model, an ensemble or a custom scorer.
 * @returns The clusters, with the other fields of `input`.
 * @throws InputError if an argument is invalid.
 */
export async function resolveWith<T extends Input>(
  scorer: Scorer,
  input: T,
  options: ResolveOptions = {},
): Promise<Resolved<T>> {
  parseArgument(scorerSchema, scorer, 'scorer');
  const { resolution } = await resolvePrepared(scorer, prepareDocument(input, validateOptions(options)), options);
  return mergeInputFields(input, resolution);
}

export function mergeInputFields<T extends Input>(input: T, resolution: Resolution): Resolved<T> {
  const fields: Fields = typeof input === 'string' ? {} : { ...(input as object) };
  // An earlier run's `error` or `rewritten` would be mistaken for this run's.
  delete fields.error;
  delete fields.rewritten;
  return { ...fields, ...resolution } as Resolved<T>;
}

/** Returns the result in two forms: a `Document` with named clusters for writers and views, and a `Resolution`. */
export async function resolvePrepared(
  scorer: Scorer,
  prepared: Prepared,
  options: ResolveOptions = {},
): Promise<{ document: Document; resolution: Resolution }> {
  const { offsets = 'utf16' } = options;
  const { document, lang = options.lang } = prepared;
  validateTextLength(document.text.length);
  const { reported, omitted } = await decodeClusters(scorer, prepared, options);

  // The singletons are appended, so that an edit's cluster index is valid in the result.
  const decoded = { ...document, clusters: [...reported, ...omitted] };
  const analyzer = new PhraseAnalyzer(decoded, lang);
  const clusters = reported.map((cluster) => ({
    ...cluster,
    name: cluster.name ?? selectName(analyzer, cluster)?.text ?? spanText(document, cluster.mentions[0]),
  }));
  const resolution: Resolution = { text: document.text, clusters: describeClusters(prepared, clusters, offsets) };
  const rewritten = rewriteResult(decoded, prepared, options, scorer.decoding.singletons);
  if (rewritten) resolution.rewritten = rewritten;
  return { document: { ...document, clusters }, resolution };
}
