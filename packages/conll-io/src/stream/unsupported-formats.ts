import { InputError } from '@coref/core';

const EXPORT_TEXT = 'export its text as UTF-8 .txt';
const EXPORT_OFFICE = 'unpack it, or save it as UTF-8 .txt or .csv';
const DECOMPRESS = 'decompress it, or use gzip';

type Signature = [pattern: RegExp, format: string, remedy: string];

/** Patterns over the hexadecimal digits of a file's first bytes. */
const BINARY_SIGNATURES: Signature[] = [
  [/^255044462d/, 'PDF', EXPORT_TEXT],
  [/^7b5c727466/, 'RTF', EXPORT_TEXT],
  [/^25215053/, 'PostScript', EXPORT_TEXT],
  [/^504b0304/, 'ZIP or an Office file (.docx, .xlsx, .pptx, .odt, .epub)', EXPORT_OFFICE],
  [/^d0cf11e0/, 'an Office file (.doc, .xls, .ppt, .msg)', 'save it as UTF-8 .txt or .csv'],
  [/^425a683.31415926/, 'bzip2', DECOMPRESS],
  [/^fd377a585a00/, 'xz', DECOMPRESS],
  [/^28b52ffd/, 'Zstandard', DECOMPRESS],
  [/^(377abcaf|526172211a)/, 'a 7z or RAR archive', 'unpack it'],
  [/^5041523115/, 'Parquet', 'export it as JSON Lines or CSV'],
  [/^(89504e47|ffd8ff|49492a00|4d4d002a)/, 'an image', EXPORT_TEXT],
];

const TEXT_SIGNATURES: Signature[] = [
  [/^\s*(\[\s*)?\{\s*'[^'\n]*'\s*:/, "Python's repr of a dict, not JSON", 'write each record with json.dumps'],
  [/^\s*(<\?xml[^>]*>\s*)?<xmi:XMI\b/, 'UIMA XMI', 'export WebAnno TSV 3 or CoNLL-2012'],
  [/^\s*(<!doctype html|<html[\s>])/i, 'HTML', EXPORT_TEXT],
  [/^\s*(<\?xml\s|<mediawiki\s)/, 'XML', `${EXPORT_TEXT}, or use coref wiki for a MediaWiki dump`],
];

/** The reason for an `InputError` about a recognised format that has no reader. */
export function describeUnsupported(format: string, remedy: string): string {
  return `the input is ${format}, which is not supported; ${remedy}`;
}

function rejectMatchingSignature(signatures: Signature[], start: string, file: string): void {
  const [, format, remedy] = signatures.find(([pattern]) => pattern.test(start)) ?? [];
  if (format && remedy) throw new InputError(describeUnsupported(format, remedy), { file });
}

export function rejectBinaryFormat(signature: Buffer, file: string): void {
  rejectMatchingSignature(BINARY_SIGNATURES, signature.toString('hex'), file);
}

export function rejectTextFormat(start: string, file: string): void {
  rejectMatchingSignature(TEXT_SIGNATURES, start, file);
}
