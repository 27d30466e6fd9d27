/** The one argument of a skill that names none of its own. */
export const ALL_ARGUMENTS = 'arguments';

const PLACEHOLDER = /\$([A-Za-z_][\w-]*)/g;

/** `$file-name` is the argument `file-name` if there is one, else `file` and the text "-name". */
function longestName(word: string, isName: (name: string) => boolean): string | undefined {
  const parts = word.split('-', 8);
  for (let count = parts.length; count > 0; count--) {
    const name = parts.slice(0, count).join('-');
    if (isName(name)) return name;
  }
  return undefined;
}

/**
 * Fills `$name` for each declared argument, and `$ARGUMENTS` with them all. It is one pass, so a value is
 * never read as a placeholder. A body with no placeholder gets the values at its end.
 * Undefined if the values would add more than `maxLength` characters.
 */
export function fillArguments(
  body: string,
  declared: readonly string[],
  given: ReadonlyMap<string, string>,
  maxLength: number,
): string | undefined {
  const values = new Map(declared.map((name) => [name, given.get(name) ?? '']));
  const all = [
    ...values.values(),
    ...(values.has(ALL_ARGUMENTS) ? [] : [given.get(ALL_ARGUMENTS) ?? given.get('ARGUMENTS')]),
  ]
    .filter(Boolean)
    .join(' ');
  values.set('ARGUMENTS', all);

  let added = 0;
  let placed = 0;
  const text = body.replace(PLACEHOLDER, (placeholder, word: string) => {
    const name = longestName(word, (candidate) => values.has(candidate));
    if (name === undefined) return placeholder;
    const value = values.get(name) ?? '';
    placed++;
    added += value.length;
    return added > maxLength ? '' : value + word.slice(name.length);
  });
  if (added > maxLength) return undefined;
  return placed > 0 || !all ? text : `${text}\nARGUMENTS: ${all}`;
}
