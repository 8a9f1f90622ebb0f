import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { spanText, type Document } from '@coref/core';
import { onTestFinished } from 'vitest';
import type { Format } from '../src/formats.js';
import { readStream, type ReadDocumentsOptions } from '../src/input/read-documents.js';
import { serializeDocuments } from '../src/output/write-documents.js';

/** Reads a file's content in chunks of `chunkSize` bytes. */
export async function readContent(
  content: string | Buffer,
  options?: ReadDocumentsOptions,
  chunkSize = 1 << 16,
): Promise<Document[]> {
  const bytes = Buffer.from(content);
  const chunks = Array.from({ length: Math.ceil(bytes.length / chunkSize) }, (_, i) =>
    bytes.subarray(i * chunkSize, (i + 1) * chunkSize),
  );
  const documents: Document[] = [];
  for await (const document of readStream(Readable.from(chunks), 'in', options)) documents.push(document);
  return documents;
}

export async function serializeWithLosses(
  documents: Document[],
  format: Format,
): Promise<{ text: string; losses: string[] }> {
  const losses: string[] = [];
  const text = await serializeDocuments(documents, format, { onWarning: (loss) => losses.push(loss) });
  return { text, losses };
}

export function getMentionTexts(document: Document): string[][] {
  return document.clusters.map(({ mentions }) => mentions.map((mention) => spanText(document, mention)));
}

/** Creates a directory with `files`, which is deleted when the test finishes. */
export function createTemporaryDirectory(files: Record<string, string | Buffer>): string {
  const directory = mkdtempSync(join(tmpdir(), 'conll-io-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), content);
  }
  return directory;
}

export const CONLL = `# a comment
#begin document (bc/show); part 001
bc/show   1   0   Zoë     NNP  (TOP*  -  -  -  Ann_Lee  (PERSON)  *       (7)
bc/show   1   1   -LRB-   -LRB-    *  -  -  -  Ann_Lee  *         *       -
bc/show   1   2   her     PRP$     *  -  -  -  Ann_Lee  *         (ARG0*  (3|(7)
bc/show   1   3   cat     NN       *  -  -  -  Ann_Lee  *         *)      3)
bc/show   1   4   /.      .       *)  -  -  -  Ann_Lee  *         *       -

bc/show   1   0   It      PRP  (TOP*) -  -  -  -        *   (3)

#end document
`;

export const SEMEVAL = `#begin document news_1.xml
1\tLa_Haya\tla_haya\tn\t(1)
2\tcalla\tcallar\tv\t_

1\t_\t_\tp\t(1)
2\tEspera\tesperar\tv\t-

#end document news_1.xml
`;

/** Expands rows of `id form parent dependencies misc` to ten columns. */
export function expandConlluRows(text: string): string {
  return text.replace(/^(\d\S*) (\S+) (\S+) (\S+) (\S+)$/gm, '$1\t$2\tlemma\t_\t_\t_\t$3\t_\t$4\t$5');
}

export const CONLLU = expandConlluRows(`# newdoc id = uno
# global.Entity = eid-etype-head-other
# sent_id = 1
# speaker = Ana
# text = El  hijo del rey llegó, cansado.
1 El 2 _ Entity=(e1[1/2]-person-2
2 hijo 6 _ _
3-4 del _ _ _
3 de 5 _ _
4 el 5 _ Entity=(e2-person-2
5 rey 2 _ Bridge=e1<e2|Entity=e2)e1[1/2])
6 llegó 0 _ SpaceAfter=No
7 , 6 _ _
8 cansado 2 _ Entity=(e1[2/2]-person-2)|SpaceAfter=No
9 . 6 _ _

# sent_id = 2
# text = Durmió
0.1 _ _ 1:nsubj Entity=(e1-person-1)
1 Durmió 0 _ _

# newdoc id = dos
# sent_id = 3
1-2 Don't _ _ SpaceAfter=No
1 Do 0 _ Entity=(e3-event-1)
2 n't 1 _ _
3 ! 1 _ _

`);

export const E2E =
  '{"doc_key":"nw_0","sentences":[["Ann","-LRB-"],["she"]],"speakers":[["A","A"],["-"]],"clusters":[[[0,0],[2,2]]],"ner":[1]}\n';

export const JSON_LINE =
  '{"id":"a","text":"😀 Ann\\r\\nsaw herself","clusters":[{"id":0,"name":"Ann","mentions":[' +
  '{"start":3,"end":6,"text":"Ann","confidence":1},{"start":12,"end":15,"text":"her","confidence":0.5}]}]}\n';

/** Catalan with a contraction, an enclitic pronoun, and dropped subjects of an auxiliary and of a main verb. */
export const CONLLU_WITH_IMPLICIT = `# newdoc id = ca
# global.Entity = eid-etype-head-other
# sent_id = 1
# text = Anna parla del pla
1 Anna PROPN _ 2 nsubj _ Entity=(e1--1)
2 parla VERB VerbForm=Fin 0 root _ _
3-4 del _ _ _ _ _ _
3 de ADP _ 5 case _ _
4 el DET _ 5 det _ _
5 pla NOUN _ 2 obl _ Entity=(e2--1)

# sent_id = 2
# text = Va dir que vol fer-lo
0.1 _ PRON _ _ _ 2:nsubj Entity=(e1--1)
1 Va AUX VerbForm=Fin 2 aux _ _
2 dir VERB VerbForm=Inf 0 root _ _
3 que SCONJ _ 4 mark _ _
3.1 _ PRON _ _ _ 4:nsubj Entity=(e1--1)
4 vol VERB VerbForm=Fin 2 ccomp _ _
5-6 fer-lo _ _ _ _ _ _
5 fer VERB VerbForm=Inf 4 xcomp _ _
6 lo PRON _ 5 obj _ Entity=(e2--1)

`.replace(/^(\d\S*) (\S+) (\S+) (\S+) (\S+) (\S+) (\S+) (\S+)$/gm, '$1\t$2\t_\t$3\t_\t$4\t$5\t$6\t$7\t$8');
