import { transcode } from 'node:buffer';
import { decodeXML } from 'entities';
import { XMLParser } from 'fast-xml-parser';

/** An element: its children by name, its attributes under `@name` and its own text under `#text`. */
export interface XmlElement {
  '#text'?: string;
  [attribute: `@${string}`]: string | undefined;
}

// The defaults would trim text, turn the title 007 into a number and leave &#039; undecoded.
const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: '@',
  alwaysCreateTextNode: true,
  parseTagValue: false,
  trimValues: false,
  processEntities: false,
  stopNodes: ['page.revision.text'],
  isArray: (name) => name === 'revision' || name === 'namespace',
});

export function parseXml(xml: string): unknown {
  return parser.parse(xml);
}

export function getElementText(element: XmlElement | undefined): string {
  const raw = element?.['#text'] ?? '';
  // XML normalizes all line endings to a line feed.
  const text = raw.includes('\r') ? raw.replace(/\r\n?/g, '\n') : raw;
  return text.startsWith('<![CDATA[') ? text.replace(/<!\[CDATA\[|\]\]>/g, '') : decodeXML(text);
}

/** Decodes valid UTF-8, up to four times faster than `toString` for non-ASCII text. */
export function decodeUtf8(bytes: Uint8Array): string {
  return transcode(bytes, 'utf8', 'utf16le').toString('utf16le');
}
