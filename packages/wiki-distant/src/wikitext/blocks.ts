import { UNKNOWN, REMOVED } from './sentinels.js';

/** A paragraph or list item, still with its inline markup. */
export interface TextBlock {
  wikitext: string;
  isListItem: boolean;
  /** Whether a line with only an unknown template or a formula comes directly before or after the block. */
  followsUnknown?: boolean;
  precedesUnknown?: boolean;
}

const INDENT = new RegExp(`[ \\t${REMOVED}${UNKNOWN}]*`, 'y');
const UNKNOWN_LINE = new RegExp(`^[:\\s${REMOVED}]*${UNKNOWN}[\\s.,;${REMOVED}${UNKNOWN}]*$`);
const TABLE_START = /^[:\s]*\{\|/;
const LIST_MARKERS = /^[*#:;\s]+/;

/**
 * Splits wikitext into paragraphs and list items. Tables, headings and rules are dropped; indented lines are list
 * items.
 */
export function splitIntoBlocks(wikitext: string): TextBlock[] {
  const blocks: TextBlock[] = [];
  let paragraph: TextBlock | undefined;
  let tableDepth = 0;
  /** The last block, if only blank lines and UNKNOWN lines have followed it. */
  let adjacentBlock: TextBlock | undefined;
  let followsUnknown = false;
  const addBlock = (text: string, isListItem: boolean): TextBlock => {
    blocks.push((adjacentBlock = { wikitext: text, isListItem, followsUnknown }));
    followsUnknown = false;
    return adjacentBlock;
  };
  for (const rawLine of wikitext.split('\n')) {
    INDENT.lastIndex = 0;
    INDENT.test(rawLine);
    const line = rawLine.slice(INDENT.lastIndex);
    const firstCharacter = line.charAt(0);
    const startsWithUnknown = rawLine.slice(0, INDENT.lastIndex).includes(UNKNOWN);
    const previousParagraph = paragraph;
    paragraph = undefined;
    if (firstCharacter === '=' && line.includes('=', 1)) {
      // A template may have closed the table, so a heading closes all open tables.
      [tableDepth, adjacentBlock, followsUnknown] = [0, undefined, false];
    } else if ((firstCharacter === '{' || firstCharacter === ':') && TABLE_START.test(line)) {
      [tableDepth, adjacentBlock, followsUnknown] = [tableDepth + 1, undefined, false];
    } else if (line.startsWith('|}')) tableDepth = Math.max(0, tableDepth - 1);
    else if (tableDepth === 0 && UNKNOWN_LINE.test(rawLine)) {
      followsUnknown = true;
      if (adjacentBlock) adjacentBlock.precedesUnknown = true;
    } else if (
      tableDepth > 0 ||
      firstCharacter === '' ||
      firstCharacter === '|' ||
      firstCharacter === '!' ||
      line.startsWith('----')
    )
      continue;
    else if ((startsWithUnknown ? '*#' : '*#:;').includes(firstCharacter))
      addBlock(line.replace(LIST_MARKERS, ''), true);
    else if (rawLine[0] === ' ' && rawLine[1] !== REMOVED && !startsWithUnknown) addBlock(line, true);
    else if (previousParagraph) (paragraph = previousParagraph).wikitext += `\n${rawLine}`;
    else paragraph = addBlock(rawLine, false);
  }
  return blocks;
}
