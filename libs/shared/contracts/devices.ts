import type { Org } from './access.js';
import type { Receipt } from './common.js';

export const DEVICE_TOKEN_PREFIX = 'shv_';

/** The agents that `skillhive setup` connects. */
export const DEVICE_AGENTS = ['claude-code', 'codex', 'cursor'] as const;
export type DeviceAgent = (typeof DEVICE_AGENTS)[number];

/** Whom a device works for: a member, or the key that set it up. */
export interface DevicePerson {
  id: string;
  name: string;
}

export interface EnrolledDevice extends Receipt {
  id: string;
  /** Shown once: the server keeps only its hash. */
  token: string;
  org: Org;
  person: DevicePerson;
}

export const MAX_DEVICES_PER_PERSON = 1000;

/** `no_role` alone can pass, when an owner gives the role back. */
export type DeviceEndCause = 'revoked' | 'suspended' | 'left' | 'no_role' | 'key_ended';

/** Why a device's credential no longer works. */
export interface DeviceEnd {
  cause: DeviceEndCause;
  /** Null if it follows from its person's role or key. */
  at: string | null;
}

/** The `reason` of a 401 after which a device must give up the org's skills. Any other failure may pass. */
export const ACCESS_ENDED = 'access_ended';

export const CLIENT_FILE = 'skillhive.mjs';

/** The one-file client that a server offers. */
export interface ClientRelease {
  version: string;
  /** Where the file is, below the server's address. */
  path: string;
  sha256: string;
  bytes: number;
}
