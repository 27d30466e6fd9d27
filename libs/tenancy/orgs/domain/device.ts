import { ROLE_PERMISSIONS, type Key, type Role } from '#libs/shared/contracts';
import { Refusal, type Decider } from '#libs/shared/kernel';

export interface DeviceFacts {
  deviceId: string;
  /** The member or key that it acts as. */
  personId: string;
  secretDigest: string;
  /** The blob that holds its name. */
  label: string;
}

/** `left`: the provider dropped its person, single sign-on changed, or they were erased. */
export type RevocationCause = 'revoked' | 'suspended' | 'left';

export type DeviceEvent =
  | ({ type: 'DeviceEnrolled' } & DeviceFacts)
  | { type: 'DeviceRevoked'; deviceId: string; cause: RevocationCause }
  | { type: 'DeviceNameErased'; deviceId: string };

export type DeviceCommand =
  { type: 'enrol'; device: DeviceFacts } | { type: 'revoke'; cause: RevocationCause } | { type: 'eraseName' };

export interface DeviceState extends DeviceFacts {
  enrolledAt: string;
  revoked?: { cause: RevocationCause; at: string };
  isNameless?: true;
}

export const noSuchDevice = (): Refusal =>
  Refusal.withFix('not_found', 'There is no device with that id.', 'List the devices to find it.');

export const deviceRules: Decider<DeviceState | null, DeviceCommand, DeviceEvent> = {
  initial: null,

  decide(command, state) {
    if (command.type === 'enrol') return [{ type: 'DeviceEnrolled', ...command.device }];
    if (!state) throw noSuchDevice();
    const { deviceId } = state;
    if (command.type === 'eraseName') return state.isNameless ? [] : [{ type: 'DeviceNameErased', deviceId }];
    return state.revoked ? [] : [{ type: 'DeviceRevoked', deviceId, cause: command.cause }];
  },

  evolve(state, event, { at }) {
    if (event.type === 'DeviceRevoked') return state && { ...state, revoked: { cause: event.cause, at } };
    if (event.type === 'DeviceNameErased') return state && { ...state, isNameless: true };
    const { type, ...facts } = event;
    return { ...facts, enrolledAt: at };
  },
};

const agentRoleFor = (role: Role): Role =>
  ROLE_PERMISSIONS[role].includes('skill.author') ? 'agent' : 'member';

/**
 * The person as their agents may act: with their teams and their memory, and with those of an agent's permissions
 * that they hold themselves. Every member may report runs, even a viewer. A key never gains a permission.
 */
export function asAgent(key: Key, isMember = false): Key {
  const held = isMember ? [...key.permissions, ...ROLE_PERMISSIONS.member] : key.permissions;
  return {
    ...key,
    role: key.role && agentRoleFor(key.role),
    permissions: ROLE_PERMISSIONS.agent.filter((permission) => held.includes(permission)),
    ...(key.teams && { teams: key.teams.map(({ team, role }) => ({ team, role: agentRoleFor(role) })) }),
  };
}
