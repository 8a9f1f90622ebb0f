// Control characters, which are invalid in XML, track positions through the markup passes. The last pass converts them
// to offsets.

/** The sentinel for removed markup that is not part of a sentence, such as a footnote. */
export const REMOVED = '\x01';
export const LINK_START = '\x02';
export const LINK_END = '\x03';
/** The sentinel that toggles bold text. */
export const BOLD = '\x04';
/** The sentinel for words that cannot be rendered: an unknown template or a formula. */
export const UNKNOWN = '\x05';

/** Removes sentinel characters from untrusted text. */
export function removeSentinels(text: string): string {
  return [REMOVED, LINK_START, LINK_END, BOLD, UNKNOWN].reduce((rest, sentinel) => rest.replaceAll(sentinel, ''), text);
}
