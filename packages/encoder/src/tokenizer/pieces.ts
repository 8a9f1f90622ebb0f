/** A SentencePiece vocabulary as a hash table in flat arrays, which is saved and loaded without any parsing. */
export interface Pieces {
  /** The concatenation of all pieces. */
  text: string;
  /** The start offset of each piece in `text`, followed by `text.length`. */
  starts: Uint32Array;
  scores: Float64Array;
  /** Open-addressing table of piece ids; −1 marks an empty slot. The length is a power of two. */
  slots: Int32Array;
  /** The maximum length of a piece. The field's name is stored in cache files. */
  longest: number;
  lowestScore: number;
}

/** The serialization of `Pieces` in a bundle's tokenizer.json. The arrays are base64-encoded, for fast parsing. */
export interface EncodedPieces {
  text: string;
  starts: string;
  scores: string;
}

type PieceList = [text: string, score: number][];

export function packPieces(list: PieceList): Pieces {
  const starts = new Uint32Array(list.length + 1);
  list.forEach(([text], id) => (starts[id + 1] = starts[id] + text.length));
  return indexPieces(
    list.map(([text]) => text).join(''),
    starts,
    Float64Array.from(list, ([, score]) => score),
  );
}

/** The inverse of `packPieces`. */
export function listPieces(pieces: Pieces): PieceList {
  return Array.from(pieces.scores, (score, id) => [getPieceText(pieces, id), score]);
}

export function encodePieces({ text, starts, scores }: Pieces): EncodedPieces {
  const encodeArray = ({ buffer }: ArrayBufferView) => Buffer.from(buffer).toString('base64');
  return { text, starts: encodeArray(starts), scores: encodeArray(scores) };
}

export function decodePieces({ text, starts, scores }: EncodedPieces): Pieces {
  const decodeArray = (base64: string) => new Uint8Array(Buffer.from(base64, 'base64')).buffer;
  return indexPieces(text, new Uint32Array(decodeArray(starts)), new Float64Array(decodeArray(scores)));
}

function indexPieces(text: string, starts: Uint32Array, scores: Float64Array): Pieces {
  const slots = new Int32Array(4 << Math.ceil(Math.log2(scores.length))).fill(-1);
  const pieces = { text, starts, scores, slots, longest: 2, lowestScore: 0 };
  for (let id = 0; id < scores.length; id++) {
    slots[findSlot(pieces, text, starts[id], starts[id + 1])] = id;
    pieces.longest = Math.max(pieces.longest, starts[id + 1] - starts[id]);
    if (scores[id] < pieces.lowestScore) pieces.lowestScore = scores[id];
  }
  return pieces;
}

export function getPieceText({ text, starts }: Pieces, id: number): string {
  return text.slice(starts[id], starts[id + 1]);
}

/** The id of the piece `text.slice(start, end)`, or −1 if there is none. */
export function findPieceId(pieces: Pieces, text: string, start = 0, end = text.length): number {
  return pieces.slots[findSlot(pieces, text, start, end)];
}

/** The slot of the piece `source.slice(start, end)`, or the empty slot for inserting it. The hash is FNV-1a. */
function findSlot({ text, starts, slots }: Pieces, source: string, start: number, end: number): number {
  let hash = 0x811c9dc5;
  for (let i = start; i < end; i++) hash = Math.imul(hash ^ source.charCodeAt(i), 0x01000193);
  for (let slot = hash ^ (hash >>> 15); ; slot++) {
    const id = slots[(slot &= slots.length - 1)];
    if (id < 0) return slot;
    if (starts[id + 1] - starts[id] === end - start && text.startsWith(source.slice(start, end), starts[id]))
      return slot;
  }
}
