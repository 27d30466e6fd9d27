import type {
  ExactVersion,
  RegressionEvidence,
  SelectionHolder,
  SkillAddress,
  VersionStatus,
} from '#libs/shared/contracts';
import type { Stamp } from '#libs/shared/kernel';
import type {
  Labels,
  Membership,
  Origin,
  Ownership,
  Revision,
  SkillEvent,
  SkillSettings,
  Waiver,
} from './events.js';
import { evolveTrials, runningRolloutOf, type Trials } from './trial-history.js';
import type { Version } from './version.js';

export type { Version };

export type Mode = 'enabled' | 'disabled' | 'archived';

export interface RegressionFlag {
  evidence: RegressionEvidence;
  at: string;
  dismissed: boolean;
}

/** All that has happened to one key in one scope. */
export interface SkillHistory extends SkillAddress, Trials {
  /** Version n is at index n - 1. */
  versions: readonly Version[];
  /** How many of them came before the last removal. They stay readable, and are never served again. */
  removedThrough: number;
  /** Since then, the numbers of the newest approved version and of the newest recalled or blocked one; 0 for none. */
  newest: { approved: number; withdrawn: number };
  /** Where its switch stands. */
  switched: Mode;
  /** What that comes to: a restricted skill counts as disabled. */
  mode: Mode;
  labels: Labels;
  /** They came with the held version, and take effect when it is approved. */
  deferred: SkillSettings | null;
  origin: Origin | null;
  /** The last change of its served versions, switch or labels. */
  changed: Stamp | null;
  pinned: boolean;
  waivers: readonly Waiver[];
  /** At most one for each version. */
  regressions: readonly RegressionFlag[];
  refusal: { reason: string; digest: string | null } | null;
  /** The versions that were recalled since one was last released. They outlast a removal. */
  recalled: readonly ExactVersion[];
  /** It has been renamed to this key, and its current version is yet to follow. */
  isRenaming: boolean;
  /** The digests of the earlier versions that came with a rename. */
  adopted: readonly string[];
  /** The blobs of all the tags and comments that it was given since the last removal. */
  labelTexts: readonly string[];
  memberships: readonly Membership[];
  /** It outlasts a removal, so that nobody takes over a key that teams rely on, or reads what was restricted. */
  owner: Ownership | null;
  /** The version at which each team or project stays, whatever has become of that version. */
  fixed: ReadonlyMap<SelectionHolder, number>;
}

export const NO_LABELS: Labels = { text: null, expiresAt: null, restricted: false };

export const NO_HISTORY: SkillHistory = {
  scope: '',
  key: '',
  versions: [],
  removedThrough: 0,
  newest: { approved: 0, withdrawn: 0 },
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
  recalled: [],
  isRenaming: false,
  adopted: [],
  labelTexts: [],
  memberships: [],
  owner: null,
  fixed: new Map(),
  rollouts: [],
  holdouts: [],
  wished: null,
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

/** The version that agents get while the skill is enabled. During a rollout it is the candidate. */
export const currentOf = ({ versions, newest }: SkillHistory): Version | undefined =>
  versions[newest.approved - 1];

export const lastWithdrawnOf = ({ versions, newest }: SkillHistory): Version | undefined =>
  versions[newest.withdrawn - 1];

/** Only the newest version can be held, as each upload replaces the held one. */
export function heldOf({ versions }: SkillHistory): Version | undefined {
  const newest = versions.at(-1);
  return newest?.status === 'pending' ? newest : undefined;
}

export const waivedIn = ({ waivers }: SkillHistory): string[] => waivers.map(({ finding }) => finding);

/** The latest waiver of a warning that this version had, if its new audit leaves it none. */
export function waiverThatClears({ versions, waivers }: SkillHistory, audited: Revision): Waiver | undefined {
  const before = versions[audited.version - 1]?.revision.warnings ?? [];
  return audited.verdict === 'pass' ? waivers.findLast(({ finding }) => before.includes(finding)) : undefined;
}

const withLabelText = ({ labelTexts }: SkillHistory, { text }: Labels) =>
  text === null || labelTexts.includes(text) ? labelTexts : [...labelTexts, text];

/** Gives the versions with this one at `index`. */
type Put = (versions: readonly Version[], index: number, version: Version) => readonly Version[];

/** The list is searched only when the newest of a kind stops being one. */
function withVersion(
  history: SkillHistory,
  number: number,
  version: Version,
  put: Put,
): Partial<SkillHistory> {
  const versions = put(history.versions, number - 1, version);
  const newestOf = (known: number, statuses: VersionStatus[]) => {
    const fits = ({ status }: Version) => statuses.includes(status);
    if (number < known || number <= history.removedThrough) return known;
    if (fits(version)) return number;
    if (number > known) return known;
    return findVersion({ ...history, versions }, fits)?.revision.version ?? 0;
  };
  const { approved, withdrawn } = history.newest;
  return {
    versions,
    newest: {
      approved: newestOf(approved, ['approved']),
      withdrawn: newestOf(withdrawn, ['recalled', 'blocked']),
    },
  };
}

function changesOf(history: SkillHistory, event: SkillEvent, stamp: Stamp, put: Put): Partial<SkillHistory> {
  const change = (number: number, changes: Partial<Version>) => {
    const version = history.versions[number - 1];
    return version ? withVersion(history, number, { ...version, ...changes }, put) : {};
  };
  switch (event.type) {
    case 'SkillAudited':
    case 'SkillEvalsOverridden':
      return {};
    case 'SkillRefused':
      return { refusal: { reason: event.reason, digest: event.digest } };
    case 'SkillRefusalCleared':
      return { refusal: null };
    case 'SkillJoinedPlugin': {
      const { type, scope, key, ...joined } = event;
      const others = history.memberships.filter(
        ({ plugin, source }) => plugin !== joined.plugin || source !== joined.source,
      );
      return { memberships: [...others, joined] };
    }
    case 'SkillHeld':
    case 'SkillInstalled': {
      const { type, scope, key, ...revision } = event;
      const wasReleased = type === 'SkillInstalled';
      const status = wasReleased ? 'approved' : 'pending';
      const outcome = { status, wasReleased, cleared: wasReleased ? revision.warnings : [] } as const;
      // A rename installs no new content, so it answers for no recall.
      const recalled = wasReleased && !history.isRenaming ? [] : history.recalled;
      if (revision.version <= history.versions.length)
        return { ...change(revision.version, outcome), recalled };
      const added = { ...outcome, revision, submitted: stamp, decided: null, flagged: false };
      return {
        ...withVersion(history, history.versions.length + 1, added, put),
        refusal: null,
        recalled,
        isRenaming: false,
      };
    }
    case 'SkillRescanned': {
      const { type, scope, key, waits, ...revision } = event;
      const status = history.versions[revision.version - 1]?.status;
      const flagged = waits && status === 'approved';
      return change(revision.version, {
        revision,
        flagged,
        ...(status === 'pending' && { waiver: waiverThatClears(history, revision) }),
        ...(revision.verdict === 'block' && { status: 'blocked' }),
      });
    }
    case 'SkillHoldChanged':
    case 'SkillEvalsHoldChanged':
    case 'SkillGateHoldChanged':
    case 'SkillRebound':
    case 'SkillSourceChanged': {
      const { type, scope, key, ...revision } = event;
      return change(revision.version, { revision });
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
      return change(event.version, { decided: stamp, cleared, flagged: false });
    }
    case 'SkillRejected':
      return change(event.version, { status: 'rejected', decided: stamp });
    case 'SkillSuperseded':
      return change(event.version, { status: 'superseded' });
    case 'SkillRecalled': {
      const { scope, key, version, digest } = event;
      const others = history.recalled.filter((recalled) => recalled.digest !== digest);
      return {
        ...change(version, { status: 'recalled' }),
        recalled: [...others, { scope, key, version, digest }],
      };
    }
    case 'SkillPurged':
      return change(event.version, { status: 'purged' });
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
        labelTexts: withLabelText(history, event.labels),
        deferred: history.deferred && { ...history.deferred, labels: event.labels },
      };
    case 'SkillOwnerChanged':
      return { owner: event.owner };
    case 'SkillVersionFixed':
      return { fixed: new Map(history.fixed).set(event.holder, event.version) };
    case 'SkillVersionUnfixed':
      return { fixed: new Map([...history.fixed].filter(([holder]) => holder !== event.holder)) };
    case 'SkillDeferred':
      return { deferred: event.settings, labelTexts: withLabelText(history, event.settings.labels) };
    case 'SkillRenamed': {
      const { fallbacks = [], waivers = history.waivers, recalled = [] } = event.carried ?? {};
      // None of them becomes the current one: the event that follows installs that.
      const adopted = fallbacks.map((version): Version => ({
        ...version,
        status: 'approved',
        wasReleased: true,
        flagged: false,
      }));
      return {
        origin: event.origin,
        isRenaming: true,
        versions: [...history.versions, ...adopted],
        adopted: adopted.map(({ revision }) => revision.digest),
        waivers,
        recalled: [...history.recalled, ...recalled],
      };
    }
    case 'SkillRemoved':
    case 'SkillExpired':
      return {
        ...NO_HISTORY,
        versions: history.versions,
        removedThrough: history.versions.length,
        recalled: history.recalled,
        owner: history.owner,
      };
    default:
      return evolveTrials(history, event, stamp);
  }
}

function evolve(history: SkillHistory, event: SkillEvent, stamp: Stamp, put: Put): SkillHistory {
  const next = { ...history, ...changesOf(history, event, stamp, put), scope: event.scope, key: event.key };
  const { key, switched, labels } = next;
  const current = currentOf(next);
  const hasChanged =
    next.newest.approved !== history.newest.approved ||
    runningRolloutOf(next)?.id !== runningRolloutOf(history)?.id ||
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

type Evolve = (history: SkillHistory, event: SkillEvent, stamp: Stamp) => SkillHistory;

/** Copies the list of versions when it first changes it, and from then on changes its own copy. */
export function replaySkill(): Evolve {
  let own: Version[] | undefined;
  const put: Put = (versions, index, version) => {
    if (versions !== own) own = [...versions];
    own[index] = version;
    return own;
  };
  return (history, event, stamp) => evolve(history, event, stamp, put);
}

export const evolveSkill: Evolve = (history, event, stamp) => replaySkill()(history, event, stamp);
