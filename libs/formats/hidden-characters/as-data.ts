/** What a reader does not see, or takes for the end of a line. */
const UNSEEN = /[\p{Cf}\p{Cc}\u2028\u2029]/gu;

const escaped = (character: string) =>
  character
    .split('')
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
    .join('');

/** For a model's prompt. Untrusted text is only ever inside a JSON string, which nothing in it can end. */
export const asData = (value: object | string): string => JSON.stringify(value).replace(UNSEEN, escaped);
