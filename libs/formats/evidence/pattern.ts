/** A regular expression that matches where any of its parts does. */
export const anyOf = (parts: readonly (RegExp | string)[], flags = ''): RegExp =>
  new RegExp(parts.map((part) => `(?:${typeof part === 'string' ? part : part.source})`).join('|'), flags);

/** The words of a list that is written with spaces and line breaks between them. */
export const setOf = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** A group that matches any entry of a list that is written with commas and line breaks between them. */
export const oneOf = (list: string): string =>
  `(?:${list
    .trim()
    .split(/\s*(?:,\s|\n)\s*/)
    .join('|')})`;
