const MAX_LISTED_ITEMS = 3;

/** Quotes up to `maxLength` characters of `text` for a message, with control characters replaced by spaces. */
export function quoteText(text: string, maxLength = Infinity): string {
  return `"${text.slice(0, maxLength).replace(/\p{Cc}/gu, ' ')}${text.length > maxLength ? '…' : ''}"`;
}

/** Joins the first `items` for a message, and counts the rest: `a, b, c and 2 more`. */
export function formatTruncatedList(items: readonly string[], separator = ', '): string {
  const omittedCount = items.length - MAX_LISTED_ITEMS;
  return items.slice(0, MAX_LISTED_ITEMS).join(separator) + (omittedCount > 0 ? ` and ${omittedCount} more` : '');
}
