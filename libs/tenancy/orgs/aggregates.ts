import type { Profile } from '#libs/shared/contracts';
import type { Aggregate } from '#libs/infra/event-store';
import { deviceRules, type DeviceCommand, type DeviceEvent, type DeviceState } from './domain/device.js';
import {
  describeGrant,
  keyRules,
  type KeyCommand,
  type KeyEvent,
  type KeyHistory,
  type KeyState,
} from './domain/key.js';
import { memberRules, type MemberCommand, type MemberEvent, type MemberState } from './domain/member.js';
import { orgRules, type Choices, type OrgCommand, type OrgEvent } from './domain/org.js';
import { profileRules, type ProfileEvent } from './domain/profile.js';
import { ssoRules, type SsoCommand, type SsoEvent, type SsoState } from './domain/sso.js';
import { teamRules, type TeamCommand, type TeamEvent, type TeamState } from './domain/team.js';
import { boundScopeOf } from './domain/view.js';

/** An org has one stream of this kind. */
export const ORG_STREAM_ID = 'settings';

function listChoices({ flags, policy, tuning = {}, connections }: Choices): string[] {
  const tuned = Object.entries(tuning).flatMap(([section, values]: [string, object]) =>
    Object.entries(values).map(([name, value]) => [`${section}.${name}`, value] as const),
  );
  return [
    ...[...Object.entries({ ...flags, ...policy }), ...tuned].map(
      ([name, value]) => `${name}=${String(value)}`,
    ),
    ...(connections ? ['providers or sources'] : []),
  ];
}

export const orgAggregate: Aggregate<Choices, OrgCommand, OrgEvent, Choices> = {
  ...orgRules,
  kind: 'org',
  section: 'keys',
  events: {
    OrgCreated: ({ slug }) => `The org ${slug} was made`,
    SettingsChanged: (choices) => `Settings changed: ${listChoices(choices).join(', ')}`,
    SettingsResealed: null,
  },
  entry: (choices) => choices,
};

/** A revoked key keeps its entry, so that history can still name it, and loses the alias that finds it. */
export const keyAggregate: Aggregate<KeyHistory | null, KeyCommand, KeyEvent, KeyState> = {
  ...keyRules,
  kind: 'key',
  section: 'keys',
  events: {
    KeyIssued: ({ grant }) => `A key was issued with ${describeGrant(grant)}`,
    KeyRevoked: 'A key was revoked',
    KeyNameErased: 'The name of a revoked key was erased',
  },
  subjectOf: ({ keyId }) => keyId,
  scopeOf: (event) => (event.type === 'KeyIssued' ? boundScopeOf(event) : undefined),
  entry(key) {
    if (!key) return null;
    const { issuedBy, ...entry } = key;
    return entry;
  },
  alias: (key) => (key && !key.revoked ? key.secretDigest : undefined),
};

export const deviceAggregate: Aggregate<DeviceState | null, DeviceCommand, DeviceEvent, DeviceState> = {
  ...deviceRules,
  kind: 'device',
  section: 'keys',
  events: {
    DeviceEnrolled: 'A device was set up',
    DeviceRevoked: ({ cause }) =>
      `A device was revoked${cause === 'revoked' ? '' : ', as its member lost access'}`,
    DeviceNameErased: 'The name of a device was erased',
  },
  subjectOf: ({ deviceId }) => deviceId,
  entry: (device) => device,
};

export const profileAggregate: Aggregate<Profile | null, Profile | null, ProfileEvent, Profile> = {
  ...profileRules,
  kind: 'profile',
  section: 'keys',
  events: {
    ProfileSaved: ({ profile }) => `The profile ${profile} was saved`,
    ProfileRemoved: ({ profile }) => `The profile ${profile} was removed`,
  },
  subjectOf: ({ profile }) => profile,
  scopeOf: ({ profile }) => `profile:${profile}`,
  entry: (profile) => profile,
};

export const memberAggregate: Aggregate<MemberState | null, MemberCommand, MemberEvent, MemberState> = {
  ...memberRules,
  kind: 'member',
  section: 'keys',
  events: {
    MemberJoined: 'A member signed in for the first time',
    MemberUpdated: "A member's name, groups or standing at the provider changed",
    MemberSuspended: 'A member was suspended',
    MemberRestored: 'A member was restored',
    MemberErased: 'A member was erased',
    MemberInvited: 'An invitation was made',
    MemberInvitationEnded: 'An invitation ended',
    MemberRoleGiven: ({ role }) =>
      role ? `A member was given the role ${role}` : 'A member was left to the role of their groups',
  },
  subjectOf: ({ memberId }) => memberId,
  entry: (member) => member,
};

export const teamAggregate: Aggregate<TeamState | null, TeamCommand, TeamEvent, TeamState> = {
  ...teamRules,
  kind: 'team',
  section: 'keys',
  events: {
    TeamCreated: ({ team }) => `The team ${team} was made`,
    TeamDescribed: ({ team }) => `The name or handles of the team ${team} changed`,
    TeamGroupsSet: ({ team }) => `The groups of the team ${team} changed`,
    TeamMembersChanged: ({ team, set, removed }) =>
      `The people of the team ${team} changed: ${set.length} added or given another role, ${removed.length} removed`,
    TeamInvitationAccepted: ({ team, member }) => `A member joined the team ${team} as ${member.role}`,
    TeamRemoved: ({ team }) => `The team ${team} was removed`,
  },
  subjectOf: ({ team }) => team,
  entry: (team) => team,
};

/** An org has one stream of this kind. */
export const SSO_STREAM_ID = 'provider';

export const ssoAggregate: Aggregate<SsoState | null, SsoCommand, SsoEvent, SsoState> = {
  ...ssoRules,
  kind: 'sso',
  section: 'keys',
  events: {
    SsoConfigured: 'The settings of single sign-on changed',
    SsoResealed: null,
    SsoRemoved: 'Single sign-on was removed',
  },
  entry: (sso) => sso,
};
