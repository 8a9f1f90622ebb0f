import { documentFromText, getSpanOffsets, spanText } from '@coref/core';
import type { CharSpan, Cluster, DecodeOptions, Document, Mention, Scorer } from '@coref/core';
import { predictClusters, validateArgument } from '@coref/core/internal';

/** `start` and `end` are word indices. */
export interface PredictedMention extends Mention {
  text: string;
  /** In UTF-16 code units of the document's text. */
  offsets: CharSpan;
}

export interface PredictedCluster extends Cluster {
  mentions: PredictedMention[];
}

/** Implements `SpanModel.predict`. */
export async function predictWithText(
  scorer: Scorer,
  input: string | Document,
  options: DecodeOptions,
): Promise<PredictedCluster[]> {
  const isValid = typeof input === 'string' || (Array.isArray(input?.words) && Array.isArray(input.sentences));
  validateArgument('input', input, isValid, 'a string or a Document');
  validateArgument('options', options, typeof options === 'object' && options !== null, 'an object');
  const document = typeof input === 'string' ? documentFromText('', input, { lang: options.lang }) : input;
  return (await predictClusters(scorer, document, options)).map((cluster) => ({
    ...cluster,
    mentions: cluster.mentions.map((mention) => ({
      ...mention,
      text: spanText(document, mention),
      offsets: getSpanOffsets(document, mention),
    })),
  }));
}
