const ENTITY_BRACKET = /\([^()]+\)?|[^()]+\)/g;

/** Removes the brackets of CoNLL-U `Entity` attributes that fail `predicate`, which is called in document order. */
export function filterEntityBrackets(conllu: string, predicate: (bracket: string) => boolean): string {
  return conllu.replace(/^(\d.*\t)(.*Entity=.*)$/gm, (_, columns: string, misc: string) => {
    const attributes = misc.split('|').flatMap((attribute) => {
      if (!attribute.startsWith('Entity=')) return attribute;
      const value = (attribute.slice('Entity='.length).match(ENTITY_BRACKET) ?? []).filter(predicate).join('');
      return value ? `Entity=${value}` : [];
    });
    return columns + (attributes.join('|') || '_');
  });
}

/** Removes the opening brackets that are never closed. One novel of French LitBank has seven. */
export function removeUnclosedBrackets(conllu: string): string {
  const openIndicesById = new Map<string, number[]>();
  let index = 0;
  filterEntityBrackets(conllu, (bracket) => {
    const [id] = bracket.match(/[^()-]+/) ?? [''];
    const openIndices = openIndicesById.get(id) ?? [];
    openIndicesById.set(id, openIndices);
    if (!bracket.startsWith('(')) openIndices.pop();
    else if (!bracket.endsWith(')')) openIndices.push(index);
    index++;
    return true;
  });
  const unclosedIndices = new Set([...openIndicesById.values()].flat());
  index = 0;
  return filterEntityBrackets(conllu, () => !unclosedIndices.has(index++));
}
