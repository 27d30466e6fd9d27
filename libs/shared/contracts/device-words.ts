// How the CLI, the console and the incident report speak of devices.
import type { DeviceAgent, DeviceEndCause } from './devices.js';
import { SILENT_AFTER_DAYS, type Behind, type CopyLocation, type Device, type Holder } from './holdings.js';

export const AGENT_NAMES: Record<DeviceAgent, string> = {
  'claude-code': 'Claude Code',
  codex: 'Codex',
  cursor: 'Cursor',
};

const END_CAUSES: Record<DeviceEndCause, string> = {
  revoked: 'it was revoked',
  suspended: 'its person was suspended',
  left: 'its person has left',
  no_role: 'its person has no role',
  key_ended: 'the key that set it up has ended',
};

/** The worst first. */
const BEHIND = ['recalled', 'withdrawn', 'outdated', 'missing', 'edited'] as const;

/** The states that at least one of a device's skills is in, with how many are. */
export const behindCounts = (behind: Behind) =>
  BEHIND.filter((state) => behind[state] > 0).map((state) => ({ state, count: behind[state] }));

/** Such as `Claude Code's plugin cache, Codex (edited)`. */
export const describePlaces = (places: readonly CopyLocation[]): string =>
  places
    .map(
      ({ agent, place, edited }) =>
        AGENT_NAMES[agent] +
        (place === 'plugin-cache' ? "'s plugin cache" : '') +
        (edited ? ' (edited)' : ''),
    )
    .join(', ') || 'not reported yet';

/** A sentence on why a device is not active, or undefined if it is. */
export function describeState({ state, ended, writtenOff }: Device): string | undefined {
  if (writtenOff) {
    const reason = writtenOff.reason ? ` Reason: ${writtenOff.reason}` : '';
    return `${writtenOff.by.name} wrote it off, so no recall waits for it.${reason}`;
  }
  if (ended) return `Its access has ended, because ${END_CAUSES[ended.cause]}.`;
  return state === 'silent' ? `It has not reported for ${SILENT_AFTER_DAYS} days or more.` : undefined;
}

/** Where a holder stands, in a word or two. */
export function holderStatus({ removedAt, state }: Holder): string {
  if (removedAt) return 'removed';
  return { active: 'holds it', silent: 'silent', ended: 'access ended', written_off: 'written off' }[state];
}

/** Such as `3 devices hold`, to go before a version's name. */
export const devicesHold = (count: number): string =>
  count > 1 ? `${count.toLocaleString('en')} devices hold` : `${count === 1 ? '1' : 'No'} device holds`;

/** The devices that a recall no longer waits for. */
export function countHolders(holders: readonly Holder[]): { removed: number; writtenOff: number } {
  const count = (some: Holder[]) => new Set(some.map(({ deviceId }) => deviceId)).size;
  return {
    removed: count(holders.filter(({ removedAt }) => removedAt)),
    writtenOff: count(holders.filter(({ removedAt, outstanding }) => !removedAt && !outstanding)),
  };
}
