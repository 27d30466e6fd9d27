import { GAP } from '../../model/value.js';

const MAX_GROWTH = 4096;
const MAX_DEPTH = 16;

/** Gives the text for a placeholder. `expand` fills in a text that may hold more of them. */
type Resolve = (name: string, expand: (text: string) => string, before: string) => string;

/**
 * Fills in a build tool's placeholders, as it does before the shell sees a command.
 * Variables may name each other, so a text can only grow by a fixed amount. The rest is unknown.
 */
export function filledIn(text: string, placeholder: RegExp, resolve: Resolve): string {
  let room = MAX_GROWTH;
  const expand = (part: string, depth: number): string =>
    part.replace(placeholder, (_, name: string, at: number) => {
      const before = part.slice(Math.max(0, at - 200), at);
      const inner = (value: string) =>
        depth >= MAX_DEPTH || (room -= value.length + 1) < 0 ? GAP : expand(value, depth + 1);
      return resolve(name, inner, before.slice(before.lastIndexOf('\n') + 1));
    });
  return expand(text, 0);
}

/** A word that the shell takes as it stands. */
export function quoted(word: string): string {
  return /^[\w./:=@-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** A word in which the shell still expands variables. */
export function weaklyQuoted(word: string): string {
  return `"${word.replace(/["\\`]/g, '\\$&')}"`;
}
