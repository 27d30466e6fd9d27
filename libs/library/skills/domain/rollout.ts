import type { RolloutCause, RolloutEvidence } from '#libs/shared/contracts';
import { Refusal } from '#libs/shared/kernel';
import type { RolloutStepType, SkillFact } from './events.js';
import { versionEndedBy } from './fallback.js';
import type { SkillHistory } from './history.js';
import { noSuchSkill } from './refusals.js';
import { runningRolloutOf, type RolloutRecord } from './trial-history.js';

/** What the runs say of a rollout, as it stood at `step`. An advance from the last step completes it. */
export interface RolloutDecision {
  id: string;
  step: number;
  to: 'advance' | 'complete' | 'roll_back' | 'ask';
  evidence: RolloutEvidence;
}

/** A person's word on the running rollout. */
export interface SteerRollout {
  type: 'steerRollout';
  to: 'advance' | 'complete' | 'stop';
  /** The candidate that they mean, if they say. */
  version?: number | undefined;
  reason: string | null;
  /** Under `fourEyes`, the versions that are their own work. */
  barred: readonly number[];
}

type Move = RolloutDecision['to'] | 'stop';

interface Why {
  cause: RolloutCause;
  evidence?: RolloutEvidence;
  reason?: string | null;
}

function stepOf(rollout: RolloutRecord, to: Move, { cause, evidence, reason }: Why): SkillFact {
  const { id, candidate, stable, steps, step } = rollout;
  const next = steps[step + 1];
  const moves: Record<Move, [RolloutStepType, number]> = {
    ask: ['SkillRolloutAsked', rollout.percent],
    advance: next === undefined ? ['SkillRolloutCompleted', 100] : ['SkillRolloutAdvanced', next],
    complete: ['SkillRolloutCompleted', 100],
    roll_back: ['SkillRolloutRolledBack', 0],
    stop: ['SkillRolloutStopped', 0],
  };
  const [type, percent] = moves[to];
  return {
    type,
    id,
    ...candidate,
    stable,
    percent,
    cause,
    evidence: evidence ?? null,
    reason: reason ?? null,
  };
}

/** A candidate that is taken back is superseded, so nothing falls back on it, and nobody stays fixed at it. */
export function move(rollout: RolloutRecord, to: Move, why: Why): SkillFact[] {
  const step = stepOf(rollout, to, why);
  return to === 'roll_back' || to === 'stop'
    ? [step, { type: 'SkillSuperseded', ...rollout.candidate }]
    : [step];
}

/** The evidence was gathered a moment ago, perhaps by two workers, so it counts only for the step that it is about. */
export function decideOnEvidence(
  { id, step, to, evidence }: RolloutDecision,
  history: SkillHistory,
): SkillFact[] {
  const rollout = runningRolloutOf(history);
  if (rollout?.id !== id || rollout.step !== step || history.mode !== 'enabled') return [];
  return to === 'ask' && rollout.askedAt ? [] : move(rollout, to, { cause: 'evidence', evidence });
}

export function decideSteer(
  { to, version, reason, barred }: SteerRollout,
  history: SkillHistory,
): SkillFact[] {
  const { key, scope, versions, rollouts } = history;
  if (versions.length === 0) throw noSuchSkill(key, scope);
  const rollout = runningRolloutOf(history);
  if (!rollout) {
    const last = rollouts.at(-1);
    const ended = last && ` That of version ${last.candidate.version} was ${last.status.replace('_', ' ')}.`;
    throw new Refusal('conflict', `No rollout of ${key} is running in the scope ${scope}.${ended ?? ''}`);
  }
  const candidate = rollout.candidate.version;
  if (version !== undefined && version !== candidate)
    throw new Refusal(
      'conflict',
      `The rollout of ${key} is now of version ${candidate}. Look at that one first.`,
    );
  if (to !== 'stop' && barred.includes(candidate)) {
    throw new Refusal(
      'four_eyes',
      "This org's policy forbids promoting your own submission or commit, or a submission by a key that you issued. Ask another reviewer.",
    );
  }
  return move(rollout, to, { cause: 'person', reason });
}

/** Ends the running rollout if these facts take away one of its versions, or the skill. */
export function withRolloutEnded(facts: SkillFact[], history: SkillHistory): SkillFact[] {
  const rollout = runningRolloutOf(history);
  if (!rollout) return facts;
  if (facts.some(({ type }) => type === 'SkillRemoved' || type === 'SkillExpired'))
    return [stepOf(rollout, 'stop', { cause: 'removed' }), ...facts];
  const ended = facts.flatMap(versionEndedBy);
  if (ended.includes(rollout.candidate.version))
    return [stepOf(rollout, 'stop', { cause: 'candidate_ended' }), ...facts];
  // As without a rollout, the newest approved version takes the place of one that has ended.
  if (ended.includes(rollout.stable.version))
    return [stepOf(rollout, 'complete', { cause: 'stable_ended' }), ...facts];
  return facts;
}
