import { describeHolder, type HoldReason, type RolloutCause } from '#libs/shared/contracts';
import type { Summaries } from '#libs/shared/kernel';
import type { SkillEvent } from './events.js';

const INSTALLED = { install: 'installed', update: 'updated to', rollback: 'rolled back, as' };
const HELD_AS: Partial<Record<HoldReason, string>> = {
  proposal: 'it is a proposal',
  agent_write: 'an agent wrote it',
  after_recall: 'it follows a recall',
  runs_unasked: 'it changes what runs unasked',
  new_domain: 'it names a new domain',
  new_hook: 'it adds a hook',
  wider_tools: 'it allows more tools',
  evals: 'its evals have not passed',
  weaker_evals: 'its evals ask less',
};

const BECAUSE: Record<RolloutCause, string> = {
  evidence: ', on the evidence of its runs',
  person: '',
  candidate_ended: ', as that version may no longer be served',
  stable_ended: ', as the stable version may no longer be served',
  replaced: ', as a newer version was released',
  removed: ', as the skill was removed',
};

export const SKILL_SUMMARIES: Summaries<SkillEvent> = {
  // Each of these comes with an event that says more.
  SkillAudited: null,
  SkillRefusalCleared: null,
  SkillJoinedPlugin: null,
  SkillGateHoldChanged: null,
  SkillRebound: ({ key, version }) => `${key} v${version} now names its skills by their new keys`,
  SkillRefused: ({ key, code }) => `An upload of ${key} was refused (${code.replaceAll('_', ' ')})`,
  SkillRescanned({ key, version, verdict, waits }) {
    if (verdict === 'block') return `${key} v${version} was blocked by a rescan`;
    return waits ? `${key} v${version} was audited again, and waits for a reviewer` : null;
  },
  SkillFindingWaived: ({ key, rule }) => `A finding of ${rule} in ${key} was waived`,
  SkillWaiverRevoked: ({ key }) => `A waiver in ${key} was revoked`,
  SkillSourceChanged: ({ key, version }) =>
    `${key} v${version} now comes from the source that has the same files`,
  SkillHeld({ key, version, hold }) {
    const why = (hold?.reasons ?? []).flatMap((reason) => HELD_AS[reason] ?? []).join(' and ');
    return `${key} v${version} is held for approval${why && `, as ${why}`}`;
  },
  SkillHoldChanged: ({ key, version }) =>
    `${key} v${version} now follows a recall, so only an approval releases it`,
  SkillEvalsHoldChanged: ({ key, version, hold }) =>
    hold?.reasons.includes('evals')
      ? `${key} v${version} now waits for passing evals`
      : `${key} v${version} passed its evals, and waits for a reviewer`,
  SkillEvalsOverridden: ({ key, version }) => `An owner let ${key} v${version} through without passing evals`,
  SkillInstalled({ key, version, operation, waiver }) {
    const waived = waiver ? `, as its last finding (${waiver.rule}) was waived` : '';
    return `${key} ${INSTALLED[operation]} v${version}${waived}`;
  },
  SkillApproved: ({ key, version }) => `${key} v${version} approved`,
  SkillRejected: ({ key, version }) => `${key} v${version} rejected`,
  SkillSuperseded: ({ key, version, rolledBack }) =>
    `${key} v${version} ${rolledBack ? 'is passed over, as it was once rolled back' : 'superseded'}`,
  SkillRecalled: ({ key, version }) => `${key} v${version} recalled`,
  SkillPurged: ({ key, version }) => `${key} v${version} purged`,
  SkillRegressionFlagged: ({ key, version, baseline }) =>
    `${key} v${version} does clearly worse than v${baseline.version}`,
  SkillRegressionDismissed: ({ key, version }) => `The regression of ${key} v${version} was dismissed`,
  SkillRolloutWished: null,
  SkillRolloutStarted: ({ key, version, percent, stable }) =>
    `${key} v${version} is rolled out to ${percent}% of people, and the others keep v${stable.version}`,
  SkillRolloutAdvanced: ({ key, version, percent, cause }) =>
    `${key} v${version} now goes to ${percent}% of people${BECAUSE[cause]}`,
  SkillRolloutAsked: ({ key, version, percent }) =>
    `The rollout of ${key} v${version} waits at ${percent}% for a person to promote or stop it`,
  SkillRolloutCompleted: ({ key, version, cause }) =>
    `${key} v${version} now goes to everyone${BECAUSE[cause]}`,
  SkillRolloutRolledBack: ({ key, version, stable }) =>
    `${key} v${version} did clearly worse than v${stable.version}, and was rolled back`,
  SkillRolloutStopped: ({ key, version, cause }) =>
    `The rollout of ${key} v${version} was stopped${BECAUSE[cause]}`,
  SkillHoldoutStarted: ({ key, percent, endsAt }) =>
    `${key} is withheld from ${percent}% of people until ${endsAt.slice(0, 10)}`,
  SkillHoldoutEnded: ({ key, status }) =>
    `The holdout of ${key} ${status === 'stopped' ? 'was stopped' : 'has ended'}`,
  SkillEnabled: ({ key }) => `${key} enabled`,
  SkillDisabled: ({ key }) => `${key} disabled`,
  SkillArchived: ({ key }) => `${key} archived`,
  SkillRestored: ({ key }) => `${key} restored`,
  SkillPinned: ({ key }) => `${key} pinned`,
  SkillUnpinned: ({ key }) => `${key} unpinned`,
  SkillLabelled: ({ key }) => `${key} labelled`,
  SkillOwnerChanged: ({ key, owner }) =>
    owner
      ? `${key} is ${owner.restricted ? 'restricted to' : 'owned by'} the team ${owner.team}`
      : `${key} is owned by no team`,
  SkillVersionFixed: ({ key, version, holder }) =>
    `${key} is fixed at v${version} for ${describeHolder(holder)}`,
  SkillVersionUnfixed: ({ key, holder }) => `${key} is no longer fixed for ${describeHolder(holder)}`,
  SkillRemoved: ({ key }) => `${key} removed`,
  SkillExpired: ({ key }) => `${key} expired`,
  SkillDeferred: ({ key }) => `New settings of ${key} wait with its held version`,
  SkillRenamed: ({ key, from }) => `${from} renamed to ${key}`,
};
