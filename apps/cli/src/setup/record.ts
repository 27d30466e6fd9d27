import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Launcher } from '#libs/shared/client';
import type { DeviceAgent } from '#libs/shared/contracts';
import { isObject } from '#libs/shared/kernel';
import { readPrivateJson, writePrivateJson } from '#libs/shared/local';
import { deviceDir } from '../device/device-file.js';
import { Failure } from '../failure.js';
import { acquireLock } from '../sync/mutex.js';
import type { AgentPlace } from './places.js';
import { missingFolders } from './settings-disk.js';
import type { FileRecord } from './settings-file.js';

export interface AgentRecord {
  place: AgentPlace;
  launcher: Launcher;
  files: FileRecord[];
}

/** What `setup` has done to this machine. It is written ahead of each change, so any part of one can be undone. */
export interface SetupRecord {
  agents: Partial<Record<DeviceAgent, AgentRecord>>;
  /** Those that did not exist before. */
  folders: string[];
}

/** It also holds the lock that keeps two runs of `setup` apart. */
const recordDir = (dataDir: string): string => join(deviceDir(dataDir), 'setup');

const recordPath = (dataDir: string) => join(recordDir(dataDir), 'changes.json');

export function readRecord(dataDir: string): SetupRecord {
  const path = recordPath(dataDir);
  try {
    const stored = readPrivateJson(path) ?? { agents: {}, folders: [] };
    if (isObject(stored) && isObject(stored.agents) && Array.isArray(stored.folders))
      return stored as unknown as SetupRecord;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code) throw error;
  }
  throw new Failure('invalid_record', `${path} is damaged. Delete it, and run "skillhive setup" again.`);
}

export function saveRecord(dataDir: string, record: SetupRecord): void {
  writePrivateJson(recordPath(dataDir), record);
}

/** Runs work that changes the set-up, with no other such work beside it. */
export async function withRecord<Result>(dataDir: string, work: () => Promise<Result>): Promise<Result> {
  const made = missingFolders(dataDir);
  mkdirSync(recordDir(dataDir), { recursive: true, mode: 0o700 });
  const lock = await acquireLock(recordDir(dataDir));
  try {
    if (made.length > 0) saveRecord(dataDir, { ...readRecord(dataDir), folders: made });
    return await work();
  } finally {
    await lock.release();
  }
}
