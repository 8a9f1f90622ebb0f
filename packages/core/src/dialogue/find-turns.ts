import type { Document } from '../document/types.js';
import { WordReader } from '../language/word-reader.js';
import { findEmailTurns } from './email.js';
import { findTranscriptTurns } from './transcript.js';
import type { Speaker, Turn } from './types.js';

/**
 * Finds a document's turns from its sentences' `speaker` or, if none has one, from email headers or transcript labels.
 * @returns Disjoint turns in document order, which need not cover the document.
 */
export function findTurns(reader: WordReader): Turn[] {
  let turns = findAnnotatedTurns(reader.document);
  if (turns.length === 0) turns = findEmailTurns(reader.document);
  if (turns.length === 0) turns = findTranscriptTurns(reader);
  const speakers = [...new Set(turns.map(({ speaker }) => speaker))];
  if (speakers.length !== 2) return turns;
  return turns.map((turn) => ({ addressee: speakers.find((speaker) => speaker !== turn.speaker), ...turn }));
}

function findAnnotatedTurns({ sentences }: Document): Turn[] {
  const speakersByName = new Map<string, Speaker>();
  return sentences.flatMap(({ start, end, speaker: name }) => {
    if (!name?.trim()) return [];
    const speaker = speakersByName.get(name) ?? { name };
    speakersByName.set(name, speaker);
    return { start, end, speaker };
  });
}
