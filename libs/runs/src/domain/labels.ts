import { redact } from '#libs/audit';
import { sha256 } from '#libs/kernel';

/** With these, a fingerprint fits an index entry in any script. */
const MAX_LENGTHS = { workspace: 500, provider: 100, model: 200, name: 200 } as const;

/** Postgres stores neither a NUL nor half a surrogate pair. */
export const storable = (text: string): string => text.toWellFormed().replaceAll('\0', '\uFFFD');

/** A short name as it is stored: without secrets, and cut so that two long ones stay apart. Blank is ''. */
export function labelOf(text: string | undefined, kind: keyof typeof MAX_LENGTHS = 'name'): string {
  const trimmed = text?.trim();
  if (!trimmed || trimmed === '-') return '';
  const label = redact(trimmed).text;
  const max = MAX_LENGTHS[kind];
  return storable(label.length <= max ? label : `${label.slice(0, max - 13)}…${sha256(label).slice(0, 12)}`);
}
