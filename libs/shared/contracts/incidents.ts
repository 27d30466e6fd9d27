import type { Org } from './access.js';
import type { ExactVersion, VersionAddress } from './common.js';
import type { DevicePerson } from './devices.js';
import type { Policy } from './generated/requests.js';
import type { Holders } from './holdings.js';
import type { SkillReceipt, Trust, VersionStatus } from './skills.js';
import type { UsageGap } from './usage-gaps.js';
import type { Channel } from './usage.js';

/** Of fetches and loads together, in one report. */
export const MAX_INCIDENT_USES = 20_000;

export interface DeviceRef {
  id: string;
  name: string;
}

/** A version was used after its recall. It is listed until a reviewer dismisses it, or the recall is lifted. */
export interface RecallAlert extends ExactVersion {
  recalledAt: string;
  /** When the first of these uses became known. */
  raisedAt: string;
  /** How many devices and keys have used it since the last dismissal. Each counts once. */
  users: number;
  /** The use that became known last. `device` is null for a run that a key reported. */
  latest: { person: DevicePerson; device: DeviceRef | null; usedAt: string };
  message: string;
}

export interface AlertDismissal extends SkillReceipt {
  /** False if the version had no open alert. */
  dismissed: boolean;
}

/**
 * `released`: the org's policy or a waiver let it through, with no approval. `fetched` and `loaded`: one agent's
 * first download or load. `held` and `removed`: a device reported that it has a copy, or no longer has one.
 */
export type IncidentStep =
  | 'committed'
  | 'written'
  | 'evaluated'
  | 'evals_overridden'
  | 'approved'
  | 'released'
  | 'rejected'
  | 'replaced'
  | 'blocked'
  | 'fetched'
  | 'held'
  | 'loaded'
  | 'recalled'
  | 'recall_lifted'
  | 'used_after_recall'
  | 'alert_dismissed'
  | 'removed'
  | 'written_off'
  | 'purged';

export interface IncidentEntry extends VersionAddress {
  at: string;
  kind: IncidentStep;
  /** A member, a key, an agent's label, a link, or `system`. */
  actor: DevicePerson;
  /** One sentence, without the actor's name or the time. */
  summary: string;
  device: DeviceRef | null;
  reason: string | null;
  /** The event in the org's log. Null for fetches, loads and devices' reports, which are not events. */
  event: { position: number; hash: string } | null;
  /** Of `approved` and `released`: the org's rules for approval at that moment. */
  policy?: Pick<Policy, 'requireApproval' | 'requireEvals' | 'fourEyes' | 'agentWrites'>;
  /** Of `fetched` and `loaded`: all of that agent's, of which `at` is the first. */
  uses: { count: number; lastAt: string; channels: Channel[] } | null;
}

/** The whole story of one version's files, under every key that the caller may read. */
export interface IncidentReport extends ExactVersion, Holders {
  org: Org;
  generatedAt: string;
  generatedBy: DevicePerson;
  /** The end of the log when the report was made. `events verify` proves that the log still holds it. */
  head: { position: number; hash: string };
  status: VersionStatus;
  source: string;
  trust: Trust;
  /** Null unless the files are recalled now. */
  recalledAt: string | null;
  /** Every version that has these files, this one among them. */
  versions: VersionAddress[];
  /** Oldest first. */
  timeline: IncidentEntry[];
  /** False if fetches or loads may be missing: see `gaps` and `truncated`. */
  complete: boolean;
  gaps: UsageGap[];
  /** There are more fetches and loads than a report holds. The version's exposure pages through all. */
  truncated: boolean;
}
