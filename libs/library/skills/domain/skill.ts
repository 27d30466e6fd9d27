import type { RegressionEvidence, SkillAddress } from '#libs/shared/contracts';
import { Refusal, type Decider } from '#libs/shared/kernel';
import { entryOf, isOccupied } from './entry.js';
import { decideSettleEvals, type SettleEvals } from './evals/hold.js';
import type { Ownership, SkillEvent, SkillFact, SkillSettings } from './events.js';
import { withoutAbandonedFallback } from './fallback.js';
import { decideFix, type Fix } from './fixed-versions.js';
import { decideSettleGate, type SettleGate } from './gate.js';
import { evolveSkill, NO_HISTORY, type SkillHistory } from './history.js';
import { decideStartHoldout, decideStopHoldout, withHoldoutEnded, type StartHoldout } from './holdout.js';
import { decideJoin, decideRebind, type Join, type Rebind } from './membership.js';
import { decideWithdraw } from './recall.js';
import { noSuchSkill } from './refusals.js';
import { decideDismissRegression, decideFlagRegression, type DismissRegression } from './regression.js';
import { decideRescan, type Rescan } from './rescan.js';
import { decideReview, type Review } from './review.js';
import {
  decideOnEvidence,
  decideSteer,
  withRolloutEnded,
  type RolloutDecision,
  type SteerRollout,
} from './rollout.js';
import { withRolloutStarted, type RolloutTerms } from './rollout-start.js';
import { decideConfigure } from './settings.js';
import { decideRefuse, decideSubmit, type Refuse, type Submit } from './submission.js';
import {
  decideAdopt,
  decideExpire,
  decidePurge,
  decideRemove,
  decideSwitch,
  type Adopt,
  type Purge,
  type Switch,
} from './lifecycle.js';
import { decideOwn } from './ownership.js';
import { decideRevokeWaiver, decideWaive, type Waive } from './waivers.js';

export type SkillAction =
  | Submit
  | Refuse
  | Review
  | Switch
  | Purge
  | { type: 'withdraw'; digest: string }
  | { type: 'configure'; settings: SkillSettings }
  | { type: 'expire'; now: number }
  | Adopt
  | Fix
  | Join
  | Rebind
  | Rescan
  | SettleEvals
  | SettleGate
  | Waive
  | { type: 'revokeWaiver'; finding: string }
  | { type: 'flagRegression'; evidence: RegressionEvidence }
  | DismissRegression
  | { type: 'own'; owner: Ownership | null }
  | { type: 'decideRollout'; decision: RolloutDecision }
  | SteerRollout
  | StartHoldout
  | { type: 'stopHoldout' }
  | { type: 'remove' };
export type SkillCommand = SkillAction & SkillAddress & { terms?: RolloutTerms | undefined };

function factsOf(action: SkillAction, history: SkillHistory): SkillFact[] {
  const assertVersions = () => {
    if (history.versions.length === 0) throw noSuchSkill(history.key, history.scope);
  };
  switch (action.type) {
    case 'submit':
      return decideSubmit(action, history);
    case 'refuse':
      return decideRefuse(action, history);
    case 'approve':
    case 'reject':
      assertVersions();
      return decideReview(action, history);
    case 'purge':
      assertVersions();
      return decidePurge(action, history);
    case 'rescan':
      return decideRescan(action, history);
    case 'settleEvals':
      return decideSettleEvals(action, history);
    case 'settleGate':
      return decideSettleGate(action, history);
    case 'waive':
      return decideWaive(action, history);
    case 'revokeWaiver':
      return decideRevokeWaiver(action.finding, history);
    case 'flagRegression':
      return decideFlagRegression(action.evidence, history);
    case 'dismissRegression':
      assertVersions();
      return decideDismissRegression(action, history);
    case 'withdraw':
      return decideWithdraw(action.digest, history);
    case 'configure':
      return decideConfigure(action.settings, history);
    case 'expire':
      return decideExpire(action.now, history);
    case 'adopt':
      return decideAdopt(action, history);
    case 'fix':
      return decideFix(action, history);
    case 'join':
      return decideJoin(action, history);
    case 'rebind':
      return decideRebind(action, history);
    case 'own':
      return decideOwn(action.owner, history);
    case 'decideRollout':
      return decideOnEvidence(action.decision, history);
    case 'steerRollout':
      return decideSteer(action, history);
    case 'startHoldout':
      return decideStartHoldout(action, history);
    case 'stopHoldout':
      return decideStopHoldout(history);
    case 'remove':
      return decideRemove(history);
    default:
      return decideSwitch(action, history);
  }
}

/** Adds what any command's facts mean for the skill's rollout and holdout. */
function withTrials(facts: SkillFact[], command: SkillCommand, history: SkillHistory): SkillFact[] {
  // A proposer who sends the files that wait already has no say in how those are released.
  const hasSay =
    command.type === 'submit' &&
    (!command.isProposal || command.ownsHeld || facts.some(({ type }) => type === 'SkillHeld'));
  const sent = hasSay ? command.candidate.digest : undefined;
  const started = withRolloutStarted(withRolloutEnded(facts, history), command.terms, history, sent);
  return withHoldoutEnded(started, history, command.type === 'expire' ? command.now : undefined);
}

/** The rules of one key in one scope. Keys that agents would receive under one name share a stream. */
export const skillRules: Decider<SkillHistory, SkillCommand, SkillEvent> = {
  initial: NO_HISTORY,

  decide(command, history) {
    const { scope } = command;
    const taken = isOccupied(entryOf(history));
    if (taken && command.type === 'submit' && command.key !== history.key) {
      throw new Refusal(
        'key_conflict',
        `${command.key} and ${history.key} would reach agents under one name. Choose another key.`,
      );
    }
    const isUpload = ['submit', 'refuse', 'adopt'].includes(command.type);
    const key = taken || (!isUpload && history.key) ? history.key : command.key;
    const named = { ...history, scope, key };
    const facts = withTrials(withoutAbandonedFallback(factsOf(command, named), history), command, named);
    return facts.map((fact) => ({ ...fact, scope, key }));
  },

  evolve: evolveSkill,
};
