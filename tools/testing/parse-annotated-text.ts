import { type Cluster, type Document, documentFromText, type Mention } from '@coref/core';

const TAG = /\{(\d+)([za])?(?:@([\d.]+))?:|\}/g;

/**
 * Parses text whose mentions are written `{1:John}`, nested as needed. `{1z:Estudió}` is a dropped subject, `{1a:verlo}`
 * an attached pronoun, and `{1@0.6:he}` a link with confidence 0.6.
 */
export function parseAnnotatedText(source: string, lang?: string): Document {
  const openTags: { cluster: number; start: number; fields: Partial<Mention> }[] = [];
  const ranges: ((typeof openTags)[number] & { end: number })[] = [];
  let removedLength = 0;
  const text = source.replace(TAG, (tag: string, cluster: string | undefined, kind, confidence, offset: number) => {
    const fields: Partial<Mention> = {
      ...(kind && { kind: kind === 'z' ? 'zero' : 'attached' }),
      ...(confidence && { confidence: Number(confidence), linkConfidence: Number(confidence) }),
    };
    if (cluster) openTags.push({ cluster: Number(cluster) - 1, start: offset - removedLength, fields });
    else ranges.push({ ...openTags.splice(-1)[0], end: offset - removedLength });
    removedLength += tag.length;
    return '';
  });
  const document = documentFromText('example', text, { lang });
  const clusters: Cluster[] = [];
  for (const { cluster, start, end, fields } of ranges) {
    (clusters[cluster] ??= { mentions: [] }).mentions.push({
      start: document.words.findIndex((word) => word.end > start),
      end: document.words.findLastIndex((word) => word.start < end) + 1,
      ...fields,
    });
  }
  return { ...document, clusters };
}
