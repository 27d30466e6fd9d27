// Hooks add to `events`. The sender turns those into `runs`, and deletes each run that the server has taken.
// Every entry is a file that appears whole or not at all, so writers need no lock.
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { deviceDir, type DeviceFile } from '../device/device-file.js';
import type { HookEvent } from './event.js';

/** A sender clears these away also while offline, so only one that cannot run lets them pile up. */
export const MAX_EVENTS = 2000;
const DROPS_KEPT_MS = 7 * 86_400_000;

export interface SpoolState {
  /** Runs that have ended, and revisions of their outcomes, that are not delivered. */
  waiting: number;
  /** Runs and events that will never be delivered. The count ends a week after the last. */
  dropped: number;
}

export const spoolDir = (dataDir: string): string => join(deviceDir(dataDir), 'spool');
export const eventsDir = (dataDir: string): string => join(spoolDir(dataDir), 'events');
export const runsDir = (dataDir: string): string => join(spoolDir(dataDir), 'runs');
export const revisionsDir = (dataDir: string): string => join(spoolDir(dataDir), 'revisions');
const droppedPath = (dataDir: string) => join(spoolDir(dataDir), 'dropped');

/** It outlasts a new `setup` by the same person. */
export const ownerOf = ({ url, org, person }: DeviceFile): string => `${url} ${org} ${person.id}`;

export function namesIn(folder: string, ending = '.json'): string[] {
  try {
    return readdirSync(folder).filter((name) => name.endsWith(ending));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return [];
    throw error;
  }
}

function droppedIn(dataDir: string): number {
  const counter = statSync(droppedPath(dataDir), { throwIfNoEntry: false });
  return counter && Date.now() - counter.mtimeMs < DROPS_KEPT_MS ? counter.size : 0;
}

/** A byte for each, since appending is safe among processes and adding to a number is not. */
export function countDropped(dataDir: string): void {
  const hasExpired = existsSync(droppedPath(dataDir)) && droppedIn(dataDir) === 0;
  if (hasExpired) rmSync(droppedPath(dataDir), { force: true });
  appendFileSync(droppedPath(dataDir), '.', { mode: 0o600 });
}

/** Gives the number of events that were there before. With MAX_EVENTS, this one is dropped. */
export function spoolEvent(dataDir: string, event: HookEvent): number {
  const folder = eventsDir(dataDir);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const present = namesIn(folder).length;
  if (present >= MAX_EVENTS) {
    countDropped(dataDir);
    return present;
  }
  const turn = encodeURIComponent(event.turnId ?? '')
    .replace(/\W/g, '')
    .slice(-40);
  const unique = Math.random().toString(36).slice(2);
  const path = join(folder, `${event.at}-${unique}.${turn}.${event.kind}.json`);
  try {
    // Not flushed to the disk, which the agent would have to wait for.
    writeFileSync(`${path}.tmp`, JSON.stringify(event), { mode: 0o600 });
    renameSync(`${path}.tmp`, path);
  } catch (error) {
    rmSync(`${path}.tmp`, { force: true });
    countDropped(dataDir);
    throw error;
  }
  return present;
}

export function spoolState(dataDir: string): SpoolState {
  const ended = new Set(
    namesIn(eventsDir(dataDir), '.end.json').map((name) => name.split('.').at(-3) || name),
  );
  return {
    waiting: namesIn(runsDir(dataDir)).length + namesIn(revisionsDir(dataDir)).length + ended.size,
    dropped: droppedIn(dataDir),
  };
}
