// A hook reads this at the start of a session, so it imports no package.
import { join } from 'node:path';
import { isObject, parseJson } from '#libs/shared/kernel';
import { smallTextAt } from '../disk-entry.js';

const STATUS_BYTES = 1 << 20;

export interface SetAsideCopy {
  name: string;
  movedTo: string;
  at: string;
}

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
  /** The server offers another client than the installed one. */
  isOutdated?: boolean;
  /** Of the last few days. A sync that nobody watched may have moved them. */
  setAside?: SetAsideCopy[];
  /** For the person, at the start of a session. */
  notice?: string;
}

export const statusPath = (dataDir: string): string => join(dataDir, 'device', 'status.json');

const isSetAsideCopy = (value: unknown): value is SetAsideCopy =>
  isObject(value) && [value.name, value.movedTo, value.at].every((part) => typeof part === 'string');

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
    isOutdated: stored.isOutdated === true || undefined,
    setAside: Array.isArray(stored.setAside) ? stored.setAside.filter(isSetAsideCopy) : undefined,
    notice: text(stored.notice),
  };
}
