import { storable, truncate } from '#libs/kernel';

export type Claims = Record<string, unknown>;

const MAX_TEXT = 200;
const MAX_GROUPS = 1000;

const textOf = (claim: unknown) =>
  typeof claim === 'string' && claim.trim() ? storable(truncate(claim.trim(), MAX_TEXT)) : undefined;

/** A name with dots is a claim of its own, as Auth0's are, or else a path, as Keycloak's `realm_access.roles`. */
export function claimAt(claims: Claims, name: string): unknown {
  const step = (value: unknown, key: string) =>
    typeof value === 'object' && value && Object.hasOwn(value, key) ? (value as Claims)[key] : undefined;
  return step(claims, name) ?? name.split('.').reduce<unknown>(step, claims);
}

export function personIn(claims: Claims, groupsClaim: string) {
  const email = textOf(claims.email) ?? null;
  // A group's name is never cut or tidied, which could turn it into another's.
  const groups = [claimAt(claims, groupsClaim)]
    .flat()
    .filter((group): group is string => typeof group === 'string' && group.length <= MAX_TEXT);
  return {
    name:
      textOf(claims.name) ?? textOf(claims.preferred_username) ?? email ?? textOf(claims.sub) ?? 'A member',
    email,
    groups: [...new Set(groups)].sort().slice(0, MAX_GROUPS),
  };
}
