/**
 * Encodes protobuf fields as lists of byte arrays, so a large constant is copied once however deep it is nested.
 * Importing a protobuf library would add a tenth to a process's start-up time.
 */
import { getBytes } from '../tensor.js';

/** Consecutive fields of a message, as a list of byte arrays. */
export type Encoded = readonly Uint8Array[];

const WIRE_TYPES = { varint: 0, lengthDelimited: 2, fixed32: 5 };

function encodeVarints(...values: number[]): Uint8Array {
  const bytes: number[] = [];
  for (const value of values) {
    // A negative int64 is written in two's complement.
    let rest = BigInt.asUintN(64, BigInt(value));
    for (; rest > 0x7f; rest >>= 7n) bytes.push(Number(rest & 0x7fn) | 0x80);
    bytes.push(Number(rest));
  }
  return Uint8Array.from(bytes);
}

/** Equivalent to `fields.flat()`, but several times faster. */
export function joinFields(fields: readonly Encoded[]): Encoded {
  const pieces: Uint8Array[] = [];
  for (const field of fields) for (let i = 0; i < field.length; i++) pieces.push(field[i]);
  return pieces;
}

export function encodeInteger(fieldNumber: number, value: number): Encoded {
  return [encodeVarints(8 * fieldNumber + WIRE_TYPES.varint, value)];
}

export function encodeFloat(fieldNumber: number, value: number): Encoded {
  return [encodeVarints(8 * fieldNumber + WIRE_TYPES.fixed32), getBytes(Float32Array.of(value))];
}

/** A field whose value is a nested message of `fields`, or their raw bytes. */
export function encodeMessage(fieldNumber: number, ...fields: Encoded[]): Encoded {
  const pieces = joinFields(fields);
  const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
  return joinFields([[encodeVarints(8 * fieldNumber + WIRE_TYPES.lengthDelimited, length)], pieces]);
}

export function encodeString(fieldNumber: number, text: string): Encoded {
  return encodeMessage(fieldNumber, [Buffer.from(text)]);
}
