// When a sender should start. There is no daemon: only an agent's next event can start one.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isObject, parseJson } from '#libs/shared/kernel';
import type { DeviceStatus } from '../device/status.js';
import { entryAt, smallTextAt } from '../disk-entry.js';
import type { Happening } from './event.js';
import { MAX_EVENTS, spoolDir } from './spool.js';

const SYNC_EVERY_MS = 10 * 60_000;
const SYNC_RETRY_MS = 2 * 60_000;
/** The least time between two senders that a filling spool starts. */
const QUIET_MS = 10_000;
/** A sender renews its claim well within this. */
export const CLAIM_EXPIRES_MS = 20_000;

/** What the last sender left. Times are epoch milliseconds, and 0 for never. */
export interface SenderState {
  triedAt: number;
  upkeepAt: number;
  /** Deliveries that failed in a row. */
  failures: number;
  failedAt: number;
  /** How long to wait after `failedAt`. */
  pauseMs: number;
  /** The part of it that `Retry-After` asked for. */
  askedMs: number;
  /** The org is over a limit, so a new session does not end the pause. */
  isLimited: boolean;
}

export const statePath = (dataDir: string): string => join(spoolDir(dataDir), 'sender.json');
export const claimPath = (dataDir: string): string => join(spoolDir(dataDir), 'sender.pid');

export function readState(dataDir: string): SenderState {
  const parsed = parseJson(smallTextAt(statePath(dataDir), 4096) ?? '');
  const stored = isObject(parsed) ? parsed : {};
  const number = (name: keyof SenderState) => Number(stored[name]) || 0;
  return {
    triedAt: number('triedAt'),
    upkeepAt: number('upkeepAt'),
    failures: number('failures'),
    failedAt: number('failedAt'),
    pauseMs: number('pauseMs'),
    askedMs: number('askedMs'),
    isLimited: stored.isLimited === true,
  };
}

/** A time in the future has passed too, or a clock that was put back would stop all work. */
export const hasPassed = (ms: number, since: number, now: number): boolean => Math.abs(now - since) >= ms;

export const isPaused = ({ pauseMs, failedAt }: SenderState, now: number): boolean =>
  !hasPassed(pauseMs, failedAt, now);

/** A new session may mean a new network, and ends a pause unless the server has asked for it. */
export const mayEndPause = ({ isLimited, askedMs, failedAt }: SenderState, now: number): boolean =>
  !isLimited && hasPassed(askedMs, failedAt, now);

const isSyncOld = ({ syncedAt }: DeviceStatus, now: number): boolean =>
  hasPassed(SYNC_EVERY_MS, Date.parse(syncedAt ?? '') || 0, now);

export const isUpkeepDue = (state: SenderState, status: DeviceStatus, now: number): boolean =>
  !status.ended && isSyncOld(status, now) && hasPassed(SYNC_RETRY_MS, state.upkeepAt, now);

export interface Occasion {
  event?: Pick<Happening, 'kind' | 'loads'>;
  /** How many events were in the spool. */
  spooled: number;
  state: SenderState;
  status: DeviceStatus;
  /** The last sender did not finish. */
  wasKilled: boolean;
  now: number;
}

export function needsSender({ event, spooled, state, status, wasKilled, now }: Occasion): boolean {
  const isRested = hasPassed(QUIET_MS, state.triedAt, now);
  if (wasKilled || isUpkeepDue(state, status, now) || (isRested && spooled >= MAX_EVENTS / 2)) return true;
  // A new session may well mean a new network, and must not begin with a recalled skill for a pause's sake.
  if (event?.kind === 'open') return true;
  if (status.ended || isPaused(state, now)) return false;
  const hasLoad = !!event?.loads?.some(({ copy }) => copy);
  return state.failures > 0 || hasLoad || ['end', 'close', 'rate'].includes(event?.kind ?? '');
}

export function claimAt(dataDir: string, now: number): 'none' | 'held' | 'expired' {
  const claim = entryAt(claimPath(dataDir));
  if (!claim) return 'none';
  return hasPassed(CLAIM_EXPIRES_MS, claim.mtimeMs, now) ? 'expired' : 'held';
}

/** The right to start a sender. It only saves processes: the lock that a sender takes keeps two apart. */
export function takeClaim(dataDir: string): boolean {
  const claim = claimAt(dataDir, Date.now());
  if (claim === 'held') return false;
  if (claim === 'expired') rmSync(claimPath(dataDir), { force: true });
  mkdirSync(spoolDir(dataDir), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(claimPath(dataDir), '', { flag: 'wx', mode: 0o600 });
    return true;
  } catch {
    return false;
  }
}
