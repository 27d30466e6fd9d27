// A hook reads this at the start of a session, so it imports no package.
import { join } from 'node:path';
import { isObject, parseJson } from '#libs/shared/kernel';
import { smallTextAt } from '../disk-entry.js';

const STATUS_BYTES = 1 << 20;

/** What the last `keepCurrent` found. Times are in ISO 8601. */
export interface DeviceStatus {
  /** When it last ran, with or without success. */
  triedAt?: string;
  /** When every folder was last synced. */
  syncedAt?: string;
  /** When the server last accepted the device. */
  contactAt?: string;
  /** The server has refused the device for good. */
  ended?: boolean;
  /** For the person, at the start of a session. */
  notice?: string;
}

export const statusPath = (dataDir: string): string => join(dataDir, 'device', 'status.json');

/** Empty if there is none, or it is damaged: the next sync writes it anew. */
export function readStatus(dataDir: string): DeviceStatus {
  const stored = parseJson(smallTextAt(statusPath(dataDir), STATUS_BYTES) ?? '');
  if (!isObject(stored)) return {};
  const text = (value: unknown) => (typeof value === 'string' ? value : undefined);
  const time = (value: unknown) => (Date.parse(text(value) ?? '') ? text(value) : undefined);
  return {
    triedAt: time(stored.triedAt),
    syncedAt: time(stored.syncedAt),
    contactAt: time(stored.contactAt),
    ended: stored.ended === true || undefined,
    notice: text(stored.notice),
  };
}
