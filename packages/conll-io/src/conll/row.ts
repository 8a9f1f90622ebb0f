/** A token's line in CoNLL-2012 or SemEval. The last cell is the coreference cell. */
export interface Row {
  cells: string[];
  /** The offset in the line at which the last cell begins. */
  lastCellOffset: number;
}

export function isRow(line: string): boolean {
  return /^\s*[^\s#]/.test(line);
}

/** Whether the row is a CoNLL-U multiword token, such as `21-22 des`, which some corpora keep above its words. */
export function isMultiwordRow({ cells }: Row): boolean {
  return /^\d+-\d+$/.test(cells[0]) && !/^\d+$/.test(cells[2]) && isEmptyCell(cells[cells.length - 1]);
}

export function isEmptyCell(cell: string): boolean {
  return cell === '-' || cell === '_' || cell === '';
}

/** Splits a line into its first `maxCells` cells and its last cell. Slicing cells dominates the parsing time. */
export function splitRow(line: string, maxCells = Infinity): Row {
  const content = line.trimEnd();
  // In a tab-separated row a word may contain a space. In a space-separated row, a tab is whitespace.
  if (!/^\s*\S+ *\t|^\s*\S(?:[^\t]*\t){4}/.test(content)) {
    const cells = content.trimStart().split(/[ \t]+/);
    return { cells, lastCellOffset: content.length - cells[cells.length - 1].length };
  }
  let last = content.slice(content.lastIndexOf('\t') + 1).trimStart();
  let lastCellOffset = content.length - last.length;
  // LitBank's last cell is empty if there is no mention. A tab after brackets or a dash is trailing whitespace.
  const tab = line.indexOf('\t', content.length);
  if (tab >= 0 && !/\(\d|\d\)|^-$/.test(last)) [last, lastCellOffset] = ['', tab + 1];
  const cells: string[] = [];
  for (let offset = content.length - content.trimStart().length; cells.length < maxCells;) {
    const end = line.indexOf('\t', offset);
    if (end < 0 || end >= lastCellOffset) break;
    cells.push(line.slice(offset, end).trim());
    offset = end + 1;
  }
  cells.push(last);
  return { cells, lastCellOffset };
}
