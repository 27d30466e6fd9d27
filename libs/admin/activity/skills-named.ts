import type { Scope, SkillAddress } from '#libs/shared/contracts';
import { isObject } from '#libs/shared/kernel';
import { GLOBAL_SCOPE } from '#libs/tenancy/orgs';

/** The fields in which events hold keys of skills and plugins, or selectors that may be keys. */
const KEY_FIELDS = new Set(['key', 'plugin', 'include', 'unfixed', 'skills']);

/** Every skill that an event's data names, at any depth. A key with no scope beside it is in the enclosing one. */
export function skillsNamedIn(data: unknown, enclosing: Scope = GLOBAL_SCOPE): SkillAddress[] {
  if (Array.isArray(data)) return data.flatMap((each) => skillsNamedIn(each, enclosing));
  if (!isObject(data)) return [];
  const named = data.scope ?? data.holder;
  const scope = typeof named === 'string' ? named : enclosing;
  return Object.entries(data).flatMap(([field, value]) =>
    KEY_FIELDS.has(field)
      ? [value].flat().flatMap((key) => (typeof key === 'string' ? [{ scope, key }] : []))
      : skillsNamedIn(value, scope),
  );
}
