import { MEMBER_ROLES, type MemberRole, type SsoProvider } from '#libs/contracts';
import { Refusal, type Decider } from '#libs/kernel';

export type MemberEvent =
  | { type: 'MemberJoined' | 'MemberUpdated'; memberId: string; label: string }
  | { type: 'MemberSuspended' | 'MemberRestored' | 'MemberErased'; memberId: string };

export type MemberCommand =
  { type: 'describe'; memberId: string; label: string } | { type: 'suspend' | 'restore' | 'erase' };

export interface MemberState {
  memberId: string;
  /** The blob that holds their `Person`. Null once it is erased. */
  label: string | null;
  suspended: boolean;
  joinedAt: string;
}

/** What the provider said at their last sign-in. */
export interface Person {
  issuer: string;
  name: string;
  email: string | null;
  groups: string[];
}

/** The highest role that any of their groups maps to. Another issuer's groups mean nothing. */
export function roleOf(
  { issuer, groups }: Pick<Person, 'issuer' | 'groups'>,
  provider: Pick<SsoProvider, 'issuer' | 'groupRoles' | 'defaultRole'> | undefined,
): MemberRole | null {
  if (provider?.issuer !== issuer) return null;
  const mapped = provider.groupRoles.filter(({ group }) => groups.includes(group));
  return MEMBER_ROLES.find((known) => mapped.some(({ role }) => role === known)) ?? provider.defaultRole;
}

export const noSuchMember = (): Refusal =>
  new Refusal('not_found', 'There is no member with that id. List the members to find it.');

export const memberRules: Decider<MemberState | null, MemberCommand, MemberEvent> = {
  initial: null,

  decide(command, state) {
    if (command.type === 'describe') {
      const { memberId, label } = command;
      return [{ type: state ? 'MemberUpdated' : 'MemberJoined', memberId, label }];
    }
    if (!state) throw noSuchMember();
    const { memberId, suspended, label } = state;
    switch (command.type) {
      case 'suspend':
        return suspended ? [] : [{ type: 'MemberSuspended', memberId }];
      case 'restore':
        return suspended ? [{ type: 'MemberRestored', memberId }] : [];
      case 'erase':
        return label ? [{ type: 'MemberErased', memberId }] : [];
    }
  },

  evolve(state, event, { at }) {
    const member = state ?? { memberId: event.memberId, label: null, suspended: false, joinedAt: at };
    if ('label' in event) return { ...member, label: event.label };
    if (event.type === 'MemberErased') return { ...member, label: null };
    return { ...member, suspended: event.type === 'MemberSuspended' };
  },
};
