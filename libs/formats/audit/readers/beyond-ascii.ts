let last = { text: '', rest: '' };

/** What a text holds beyond ASCII. Several checks look only at that, and it is seldom more than a few dashes. */
export function beyondAscii(text: string): string {
  if (text !== last.text) last = { text, rest: text.match(/[^\0-\x7f]+/g)?.join('.') ?? '' };
  return last.rest;
}
