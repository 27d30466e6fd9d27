import { join } from 'node:path';
import type { DeviceAgent, DevicePerson, Visibility } from '#libs/shared/contracts';
import { readPrivateJson, writePrivateJson } from '#libs/shared/local';
import { Failure } from '../failure.js';
import { IN_TRIAL } from '../host.js';

/** Where an agent keeps its things. An agent's hooks may not see the variables that moved these. */
export interface AgentFolders {
  /** Its settings and plugins, such as ~/.claude. */
  home: string;
  /** The user folder that the device keeps in sync. */
  skills: string;
}

/** What `setup` leaves for the hooks. It is the only file that holds the device's credential. */
export interface DeviceFile {
  url: string;
  org: string;
  id: string;
  token: string;
  person: DevicePerson;
  agents: Partial<Record<DeviceAgent, AgentFolders>>;
  /** Of the runs that hooks report. */
  visibility: Visibility;
  /** When the person agreed to share their turns' steps too. One who shares may have agreed to the text alone. */
  stepsSince?: number;
  /** The proxy and certificate variables of the shell that ran `setup`. An agent started from a dock has none. */
  network: Record<string, string>;
}

/** It holds the credential, the client, the spool and what `setup --undo` needs. */
export const deviceDir = (dataDir: string): string => join(dataDir, 'device');

export const devicePath = (dataDir: string): string => join(deviceDir(dataDir), 'device.json');

export function readDevice(dataDir: string): DeviceFile | undefined {
  // So hooks report nothing of a trial, and neither the MCP bridge nor git brings it a skill.
  if (process.env[IN_TRIAL]) return undefined;
  const stored = readPrivateJson(devicePath(dataDir), { ifDamaged: null }) as
    Partial<DeviceFile> | null | undefined;
  if (stored === undefined) return undefined;
  if ([stored?.url, stored?.org, stored?.id, stored?.token].every((part) => typeof part === 'string'))
    return stored as DeviceFile;
  throw new Failure(
    'invalid_login',
    `${devicePath(dataDir)} is damaged. Delete it, and run "skillhive setup <url>" again.`,
  );
}

export const notSetUp = (): Failure =>
  new Failure('no_credentials', 'This machine is not set up. Run "skillhive setup <url>".');

export function requireDevice(dataDir: string): DeviceFile {
  const device = readDevice(dataDir);
  if (device) return device;
  throw notSetUp();
}

export function saveDevice(dataDir: string, device: DeviceFile): void {
  writePrivateJson(devicePath(dataDir), device);
}
