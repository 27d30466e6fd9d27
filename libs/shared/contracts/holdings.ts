import type { ExactVersion, Page } from './common.js';
import type { ClientRelease, DeviceAgent, DeviceEnd, DevicePerson } from './devices.js';

export const COPY_PLACES = ['skills', 'plugin-cache'] as const;
export type CopyPlace = (typeof COPY_PLACES)[number];

export const MAX_COPIES_PER_REPORT = 20_000;
export const MAX_REPORT_BYTES = 4 << 20;
/** A device that has not reported for this long counts as silent. */
export const SILENT_AFTER_DAYS = 7;
/** How long it is known that a device once held a version. That of a recalled version is kept for good. */
export const REMOVALS_KEPT_FOR_DAYS = 365;
export const MAX_HOLDERS = 5000;

/** Where on a device a copy lies. */
export interface CopyLocation {
  agent: DeviceAgent;
  place: CopyPlace;
  /** Its files have been changed since they arrived. */
  edited?: boolean;
}

export interface ReportedCopy extends CopyLocation {
  /** Of the version that the copy was made from. */
  digest: string;
  /** Not stored: the digest alone says which skill it is. */
  key?: string;
}

export interface DeviceReportReceipt {
  /** Those of the reported digests that are recalled. The device must remove these copies. */
  recalled: string[];
  /** The client that the server offers. Null if the device's access has ended. */
  client: ClientRelease | null;
  /** Its `copiesDigest` did not do, and nothing was recorded. The device must report again, with its `copies`. */
  needsCopies?: true;
}

/** `silent`: it has not reported for a week. `ended`: its token is refused. `written_off`: an owner has given it up. */
export const DEVICE_STATES = ['active', 'silent', 'ended', 'written_off'] as const;
export type DeviceStatus = (typeof DEVICE_STATES)[number];

/**
 * `outdated`: its person is served another version. `replaced`: that one lies beside it, as in a plugin cache.
 * `withdrawn`: they are served none. `missing`: they are served it, and an agent has no copy.
 */
export type CopyState = 'current' | 'replaced' | 'outdated' | 'missing' | 'withdrawn' | 'recalled';

/** How many versions are in each state that needs a sync, and how many have an edited copy. */
export type Behind = Record<Exclude<CopyState, 'current' | 'replaced'> | 'edited', number>;

export interface Device {
  id: string;
  name: string;
  person: DevicePerson;
  state: DeviceStatus;
  enrolledAt: string;
  /** Its last report. Null before the first, as are `platform`, `client` and `spool`. */
  lastContactAt: string | null;
  /** Null while its token works. */
  ended: DeviceEnd | null;
  writtenOff: { at: string; by: DevicePerson; reason: string | null } | null;
  agents: DeviceAgent[];
  platform: string | null;
  /** `outdated`: it is not the client that the server offers. */
  client: { version: string; outdated: boolean } | null;
  /** The runs that wait on the device, and those that it had no room for. */
  spool: { waiting: number; dropped: number } | null;
  /** How many versions it holds. Like `behind`, it leaves out skills that are restricted to others. */
  holds: number;
  behind: Behind;
}

export interface DevicePage extends Page<Device> {
  /** Over all pages. */
  total: number;
  /** False if the caller sees only their own devices. */
  seesAll: boolean;
}

/** A version on a device, or with `missing` one that should be there. */
export interface DeviceCopy extends ExactVersion {
  state: CopyState;
  /** The version that the person is served under this key. */
  servedVersion: number | null;
  places: CopyLocation[];
  /** When the device first reported it. Null if it is missing. */
  since: string | null;
}

export interface DeviceDetail extends Device {
  /** The worst first, then by key. */
  copies: DeviceCopy[];
}

/** A device that holds a version, or once held it. */
export interface Holder extends ExactVersion {
  deviceId: string;
  /** The device's name. */
  name: string;
  person: DevicePerson;
  /** The device's state. One that is `silent` or `ended` may never report a removal. */
  state: DeviceStatus;
  /** Where it lies, or last lay. */
  places: CopyLocation[];
  since: string;
  lastContactAt: string;
  /** When the device reported that its last copy was gone. Null while it has one. */
  removedAt: string | null;
  /** It still has a copy, and is not written off. */
  outstanding: boolean;
}

export interface Holders {
  /** The outstanding ones first, and at most 5,000. Without a version, only those that hold the skill now. */
  holders: Holder[];
  /** How many devices still hold it. After a recall this counts down to zero. */
  outstanding: number;
}
