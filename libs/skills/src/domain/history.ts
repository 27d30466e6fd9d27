import type { RegressionEvidence, VersionStatus } from '#libs/contracts';
import type { Stamp } from '#libs/kernel';
import type { Address, Labels, Origin, Revision, SkillEvent, SkillSettings } from './events.js';

export type Mode = 'enabled' | 'disabled' | 'archived';

export interface Version {
  revision: Revision;
  status: VersionStatus;
  submitted: Stamp;
  /** Null if it needed no reviewer, or still waits for one. */
  decided: Stamp | null;
  /** The warnings with which it was let through. */
  cleared: readonly string[];
  /** It is approved, but a rescan has found a warning that no approval covers. */
  flagged: boolean;
}

export interface Waiver extends Stamp {
  finding: string;
  rule: string;
  reason: string;
}

export interface RegressionFlag {
  evidence: RegressionEvidence;
  at: string;
  dismissed: boolean;
}

/** All that has happened to one key in one scope. */
export interface SkillHistory extends Address {
  /** Version n is at index n - 1. */
  versions: readonly Version[];
  /** How many of them came before the last removal. They stay readable, and are never served again. */
  removedThrough: number;
  /** Where its switch stands. */
  switched: Mode;
  /** What that comes to: a restricted skill counts as disabled. */
  mode: Mode;
  labels: Labels;
  /** They came with the held version, and take effect when it is approved. */
  deferred: SkillSettings | null;
  origin: Origin | null;
  /** The last change of its current version, switch or labels. */
  changed: Stamp | null;
  pinned: boolean;
  waivers: readonly Waiver[];
  /** At most one for each version. */
  regressions: readonly RegressionFlag[];
  refusal: { reason: string; digest: string | null } | null;
}

export const NO_LABELS: Labels = { text: null, expiresAt: null, restricted: false };

export const NO_HISTORY: SkillHistory = {
  scope: '',
  key: '',
  versions: [],
  removedThrough: 0,
  switched: 'enabled',
  mode: 'enabled',
  labels: NO_LABELS,
  deferred: null,
  origin: null,
  changed: null,
  pinned: false,
  waivers: [],
  regressions: [],
  refusal: null,
};

/** The newest version since the last removal that passes `test`. */
export function findVersion(
  { versions, removedThrough }: SkillHistory,
  test: (version: Version) => boolean,
): Version | undefined {
  for (let index = versions.length - 1; index >= removedThrough; index--) {
    const version = versions[index];
    if (version && test(version)) return version;
  }
  return undefined;
}

/** The version that agents get while the skill is enabled. */
export const currentOf = (history: SkillHistory): Version | undefined =>
  findVersion(history, ({ status }) => status === 'approved');

/** Only the newest version can be held, as each upload replaces the held one. */
export function heldOf({ versions }: SkillHistory): Version | undefined {
  const newest = versions.at(-1);
  return newest?.status === 'pending' ? newest : undefined;
}

export const waivedIn = ({ waivers }: SkillHistory): string[] => waivers.map(({ finding }) => finding);

function change(
  { versions }: SkillHistory,
  number: number,
  changes: Partial<Version>,
): Pick<SkillHistory, 'versions'> {
  const version = versions[number - 1];
  return { versions: version ? versions.with(number - 1, { ...version, ...changes }) : versions };
}

function changesOf(history: SkillHistory, event: SkillEvent, stamp: Stamp): Partial<SkillHistory> {
  switch (event.type) {
    case 'SkillAudited':
      return {};
    case 'SkillRefused':
      return { refusal: { reason: event.reason, digest: event.digest } };
    case 'SkillRefusalCleared':
      return { refusal: null };
    case 'SkillHeld':
    case 'SkillInstalled': {
      const { type, scope, key, ...revision } = event;
      const status = type === 'SkillHeld' ? 'pending' : 'approved';
      const cleared = type === 'SkillHeld' ? [] : revision.warnings;
      if (revision.version <= history.versions.length)
        return change(history, revision.version, { status, cleared });
      return {
        versions: [
          ...history.versions,
          { revision, status, submitted: stamp, decided: null, cleared, flagged: false },
        ],
        refusal: null,
      };
    }
    case 'SkillRescanned': {
      const { type, scope, key, waits, ...revision } = event;
      const flagged = waits && history.versions[revision.version - 1]?.status === 'approved';
      return change(history, revision.version, {
        revision,
        flagged,
        ...(revision.verdict === 'block' && { status: 'blocked' }),
      });
    }
    case 'SkillSourceChanged': {
      const { type, scope, key, ...revision } = event;
      return change(history, revision.version, { revision });
    }
    case 'SkillFindingWaived':
      return {
        waivers: [
          ...history.waivers,
          { finding: event.finding, rule: event.rule, reason: event.reason, ...stamp },
        ],
      };
    case 'SkillWaiverRevoked':
      return { waivers: history.waivers.filter(({ finding }) => finding !== event.finding) };
    case 'SkillApproved': {
      const cleared = history.versions[event.version - 1]?.revision.warnings ?? [];
      return change(history, event.version, { decided: stamp, cleared, flagged: false });
    }
    case 'SkillRejected':
      return change(history, event.version, { status: 'rejected', decided: stamp });
    case 'SkillSuperseded':
      return change(history, event.version, { status: 'superseded' });
    case 'SkillRecalled':
      return change(history, event.version, { status: 'recalled' });
    case 'SkillPurged':
      return change(history, event.version, { status: 'purged' });
    case 'SkillRegressionFlagged': {
      const { type, scope, key, ...evidence } = event;
      return { regressions: [...history.regressions, { evidence, at: stamp.at, dismissed: false }] };
    }
    case 'SkillRegressionDismissed':
      return {
        regressions: history.regressions.map((flag) =>
          flag.evidence.digest === event.digest ? { ...flag, dismissed: true } : flag,
        ),
      };
    case 'SkillEnabled':
    case 'SkillRestored':
      return { switched: 'enabled' };
    case 'SkillDisabled':
      // Settings that wait with a held version must not undo a later decision.
      return { switched: 'disabled', deferred: history.deferred && { ...history.deferred, enabled: false } };
    case 'SkillArchived':
      return { switched: 'archived' };
    case 'SkillPinned':
    case 'SkillUnpinned':
      return { pinned: event.type === 'SkillPinned' };
    case 'SkillLabelled':
      return {
        labels: event.labels,
        deferred: history.deferred && { ...history.deferred, labels: event.labels },
      };
    case 'SkillDeferred':
      return { deferred: event.settings };
    case 'SkillRenamed':
      return { origin: event.origin };
    case 'SkillRemoved':
    case 'SkillExpired':
      return { ...NO_HISTORY, versions: history.versions, removedThrough: history.versions.length };
  }
}

export function evolveSkill(history: SkillHistory, event: SkillEvent, stamp: Stamp): SkillHistory {
  const next = { ...history, ...changesOf(history, event, stamp), scope: event.scope, key: event.key };
  const { key, switched, labels } = next;
  const current = currentOf(next);
  const hasChanged =
    current?.revision.version !== currentOf(history)?.revision.version ||
    switched !== history.switched ||
    labels !== history.labels;
  return {
    ...next,
    mode: switched === 'enabled' && labels.restricted ? 'disabled' : switched,
    deferred: heldOf(next) ? next.deferred : null,
    origin:
      next.origin ?? (current ? { ...current.submitted, id: `${key}@${current.revision.version}` } : null),
    changed: hasChanged ? stamp : next.changed,
  };
}
