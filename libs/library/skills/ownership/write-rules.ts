import type { Permission, Scope, SkillOwner } from '#libs/shared/contracts';
import {
  can,
  canIn,
  GLOBAL_SCOPE,
  isBound,
  isOrgOwner,
  projectOf,
  teamsWith,
  viewOf,
  type Caller,
} from '#libs/tenancy/orgs';
import { isOccupied, ownerOf, type SkillEntry } from '../domain/entry.js';
import { maySee } from '../reading/read-rules.js';

/** What one scope has under a key: a skill, a switch, or the owner of a skill that was removed. */
export interface Layer {
  scope: Scope;
  owner?: SkillOwner | null | undefined;
}

/** A key in one scope. `layers` are that scope's and those that it shadows, narrowest first. */
export interface Place {
  scope: Scope;
  layers: readonly Layer[];
}

export const isProfile = (scope: Scope): boolean => scope !== GLOBAL_SCOPE && !projectOf(scope);

/** A scope and those that it can shadow, narrowest first. A profile goes with any project among `others`. */
export const scopesUnder = (scope: Scope, others: readonly Scope[]): Scope[] => [
  ...new Set([scope, ...(isProfile(scope) ? others.filter(projectOf).sort() : []), GLOBAL_SCOPE]),
];

/** Not the mere memory of a refused upload. */
export const isLayer = (entry: SkillEntry | null): entry is SkillEntry => !!entry?.owner || isOccupied(entry);

/** Whether the permission holds anywhere: in the whole org, or in a team. */
export const canSomewhere = (caller: Pick<Caller, 'key'>, permission: Permission): boolean =>
  can(caller, permission) || teamsWith(caller, permission).length > 0;

/** For an owned skill the role in the owning team decides. A role in the whole org counts only if it is an owner's. */
export function mayDo(caller: Caller, permission: Permission, owner: SkillOwner | null | undefined): boolean {
  if (!owner) return can(caller, permission);
  return canIn(caller, owner.team, permission) || (isOrgOwner(caller) && can(caller, permission));
}

const ownOwnerOf = ({ scope, layers }: Place) => layers.find((layer) => layer.scope === scope)?.owner;

/** Its own owner, or else those of all that it shadows. A profile can shadow the skills of several projects. */
export function ownersOf(place: Place): SkillOwner[] {
  const own = ownOwnerOf(place);
  return own ? [own] : place.layers.map(({ owner }) => owner).filter((owner) => !!owner);
}

/** A project outside the caller's view hides nothing that a profile has. */
export function isHidden(caller: Caller, { scope, layers }: Place): boolean {
  const inView = layers.filter((layer) => layer.scope === scope || caller.view.scopes.includes(layer.scope));
  return !maySee(caller, ownerOf(inView));
}

/** What a bound key shadows in its own scope is served to nobody outside that scope. */
function isOwnShadow({ key }: Caller, place: Place): boolean {
  const isOwnScope = !!key && isBound(key) && viewOf(key).scope === place.scope;
  return isOwnScope && !ownOwnerOf(place) && place.layers.some(({ scope }) => scope !== place.scope);
}

export function mayChange(caller: Caller, permission: Permission, place: Place): boolean {
  if (isHidden(caller, place)) return false;
  if (isOwnShadow(caller, place) && canSomewhere(caller, permission)) return true;
  const owners = ownersOf(place);
  return owners.length > 0
    ? owners.every((owner) => mayDo(caller, permission, owner))
    : can(caller, permission);
}

export const mayPropose = (caller: Caller, permission: Permission, place: Place): boolean =>
  !isHidden(caller, place) && canSomewhere(caller, permission);

/** Only the org's owners give an unowned skill to a team. */
export function maySetOwner(caller: Caller, place: Place): boolean {
  const owners = ownersOf(place);
  return (
    isOrgOwner(caller) || (owners.length > 0 && owners.every(({ team }) => canIn(caller, team, 'org.admin')))
  );
}
