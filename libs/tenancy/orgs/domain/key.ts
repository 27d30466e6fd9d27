import { ROLE_PERMISSIONS, type Permission, type Role, type TeamMembership } from '#libs/shared/contracts';
import { hasExpired, Refusal, type Decider } from '#libs/shared/kernel';

/** A role is kept by name, so that it follows the role when a release adds a permission. */
export type Grant = { role: Role } | { permissions: Permission[]; inTeam?: TeamMembership };

export interface KeyFacts {
  keyId: string;
  secretDigest: string;
  /** The blob that holds the key's name and agent. */
  label: string;
  grant: Grant;
  project: string | null;
  profile: string | null;
  expiresAt: string | null;
  /** The key that this one was rotated from. */
  replaces?: string | undefined;
  /** The keys whose work it takes over. Absent if `replaces` had been revoked, as it may have leaked. */
  predecessors?: string[] | undefined;
}

/** What outlasts a key's name. */
interface Nameless {
  /** The program under whose name it pooled its memory with other people's keys. */
  program?: string | undefined;
}

export type KeyEvent =
  | ({ type: 'KeyIssued' } & KeyFacts)
  | { type: 'KeyRevoked'; keyId: string }
  | ({ type: 'KeyNameErased'; keyId: string } & Nameless);

export type KeyCommand =
  | { type: 'issue'; key: KeyFacts; makerHolds: readonly Permission[]; now: string }
  | { type: 'revoke' }
  | ({ type: 'eraseName' } & Nameless);

export interface KeyState extends KeyFacts {
  createdAt: string;
  revoked: boolean;
  nameless?: Nameless;
}

/** The catalog leaves out `issuedBy`, which the log has for every key. */
export type KeyHistory = KeyState & { issuedBy: string };

export function permissionsOf(grant: Grant): readonly Permission[] {
  if ('role' in grant) return ROLE_PERMISSIONS[grant.role];
  const has = (permission: Permission) => grant.permissions.includes(permission);
  // Or an admin's key whose list is older than `eval.record` could no longer issue authors' keys, or back up.
  const isImplied = has('org.admin') && has('ai_skill.set') && !has('eval.record');
  return isImplied ? [...grant.permissions, 'eval.record'] : grant.permissions;
}

/** What a role needs outside its team in order to work at all. None of them changes or shows what a team owns. */
const ORG_WIDE: readonly Permission[] = ['skill.use', 'run.report', 'automation.run'];

export const teamGrant = (inTeam: TeamMembership): Grant => ({
  permissions: ROLE_PERMISSIONS[inTeam.role].filter((permission) => ORG_WIDE.includes(permission)),
  inTeam,
});

export const membershipOf = (grant: Grant): TeamMembership | undefined =>
  'role' in grant ? undefined : grant.inTeam;

export const roleOf = (grant: Grant): Role | null =>
  'role' in grant ? grant.role : (grant.inTeam?.role ?? null);

export function describeGrant(grant: Grant): string {
  const [role, team] = [roleOf(grant), membershipOf(grant)?.team];
  return role ? `the role ${role}${team ? ` in the team ${team}` : ''}` : permissionsOf(grant).join(', ');
}

export const noSuchKey = (): Refusal =>
  Refusal.withFix('not_found', 'There is no key with that id.', 'List the keys to find it.');

export const keyRules: Decider<KeyHistory | null, KeyCommand, KeyEvent> = {
  initial: null,

  decide(command, state) {
    if (command.type === 'revoke') {
      if (!state) throw noSuchKey();
      return state.revoked ? [] : [{ type: 'KeyRevoked', keyId: state.keyId }];
    }
    if (command.type === 'eraseName') {
      if (!state) throw noSuchKey();
      return state.nameless ? [] : [{ type: 'KeyNameErased', keyId: state.keyId, program: command.program }];
    }
    const { key, makerHolds, now } = command;
    const role = roleOf(key.grant);
    const excess = (role ? ROLE_PERMISSIONS[role] : permissionsOf(key.grant)).filter(
      (permission) => !makerHolds.includes(permission),
    );
    if (excess.length > 0) {
      throw new Refusal(
        'forbidden',
        `A key cannot hold more than its maker, and yours lacks ${excess.join(', ')}.`,
      );
    }
    if (hasExpired(key, now))
      throw new Refusal('invalid_request', 'expiresAt lies in the past. Give a later time, or none.');
    return [{ type: 'KeyIssued', ...key }];
  },

  evolve(state, event, { at, actor }) {
    if (event.type === 'KeyRevoked') return state && { ...state, revoked: true };
    if (event.type === 'KeyNameErased') return state && { ...state, nameless: { program: event.program } };
    const { type, ...facts } = event;
    return { ...facts, createdAt: at, issuedBy: actor, revoked: false };
  },
};
