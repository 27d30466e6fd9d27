/** A regular expression that matches where any of its parts does. */
export const anyOf = (parts: readonly (RegExp | string)[], flags = ''): RegExp =>
  new RegExp(parts.map((part) => `(?:${typeof part === 'string' ? part : part.source})`).join('|'), flags);

/** A group that matches any entry of a list that is written with commas and line breaks between them. */
export const oneOf = (list: string): string =>
  `(?:${list
    .trim()
    .split(/\s*(?:,\s|\n)\s*/)
    .join('|')})`;
