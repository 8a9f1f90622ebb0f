import { groupValues, type MentionTuple, type TokenizedRecord } from '../records.js';

const FIRST_PERSON = /^(i|me|my)$/i;

/** The index of the cluster with the most first-person pronouns of `speaker`, or -1 if there are none. */
function findSpeakerCluster({ sentences, speakers = [], clusters }: TokenizedRecord, speaker: string): number {
  const isOwnPronoun = sentences.flatMap((words, index) =>
    words.map((word) => speakers[index] === speaker && FIRST_PERSON.test(word)),
  );
  const counts = clusters.map(
    (mentions) => mentions.filter(([start, end]) => end === start + 1 && isOwnPronoun[start]).length,
  );
  const maxCount = Math.max(0, ...counts);
  return maxCount > 0 ? counts.indexOf(maxCount) : -1;
}

function createTranscript(id: string, dialogue: TokenizedRecord, names: string[]): TokenizedRecord {
  const { speakers = [] } = dialogue;
  const distinctSpeakers = [...new Set(speakers.filter(Boolean))];
  const newIndices: number[] = [];
  const labels: [string, MentionTuple][] = [];
  let wordCount = 0;
  const sentences = dialogue.sentences.map((words, index) => {
    const speaker = speakers[index];
    const startsTurn = speaker && speaker !== speakers[index - 1];
    const prefix = startsTurn ? [names[distinctSpeakers.indexOf(speaker)], ':'] : [];
    if (startsTurn) labels.push([speaker, [wordCount, wordCount + 1]]);
    wordCount += prefix.length;
    newIndices.push(...words.map(() => wordCount++));
    return [...prefix, ...words];
  });
  const clusters = dialogue.clusters.map((mentions) =>
    mentions.map(([start, end]): MentionTuple => [
      newIndices[start],
      typeof end === 'number' ? newIndices[end - 1] + 1 : end,
    ]),
  );
  for (const [speaker, mentions] of groupValues(labels)) {
    const index = findSpeakerCluster(dialogue, speaker);
    if (index < 0) clusters.push(mentions);
    else clusters[index].push(...mentions);
  }
  return { id, sentences, clusters };
}

/**
 * Rewrites dialogues with `Name :` before each turn. The names join the cluster of their speaker's "I".
 * @param rows For each transcript: `DIALOGUE_ID-NUMBER`, then a name per speaker in order of first turn.
 */
export function createTranscripts(dialogues: TokenizedRecord[], rows: string[][]): TokenizedRecord[] {
  return rows.map(([id, ...names]) => {
    const dialogue = dialogues.find((record) => record.id === id.replace(/-\d+$/, ''));
    if (!dialogue) throw new Error(`transcript "${id}" has no source dialogue`);
    return createTranscript(id, dialogue, names);
  });
}
