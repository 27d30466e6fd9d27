import { quote } from '#libs/shared/kernel';
import { Failure } from '../failure.js';
import { count } from '../views/words.js';

/** A key, a link or a device, by its id or a name that it alone has. */
export function findNamed<Item extends { id: string; name: string | null }>(
  items: Item[],
  wanted: string,
  noun: 'key' | 'link' | 'device',
): Item {
  const byId = items.find(({ id }) => id === wanted);
  const found = byId ? [byId] : items.filter(({ name }) => name === wanted);
  const [only, another] = found;
  // The operand is neither sent nor repeated: it may be the secret itself.
  if (!only)
    throw new Failure('not_found', `No ${noun} has that id or name. "skillhive ${noun} list" shows them.`);
  if (!another) return only;
  const ids = found.map(({ id }) => id).join(', ');
  throw new Failure(
    'ambiguous',
    `${count(found.length, noun)} are named ${quote(wanted)}. Give an id: ${ids}.`,
  );
}
