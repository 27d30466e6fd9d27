import type { HoldoutState, RolloutStep, RolloutState } from '#libs/shared/contracts';
import type { Stamp } from '#libs/shared/kernel';
import type { HoldoutFact, RolloutFact, RolloutWish } from './events.js';

export interface RolloutRecord extends RolloutState {
  timeline: RolloutStep[];
}

/** A skill's rollouts and holdouts, oldest first. At most one of them all runs, and it is the last of its kind. */
export interface Trials {
  rollouts: readonly RolloutRecord[];
  holdouts: readonly HoldoutState[];
  /** What the upload of a held version asked for. */
  wished: { version: number; wish: RolloutWish } | null;
}

const ifRunning = <Trial extends { status: string }>(trial: Trial | undefined) =>
  trial?.status === 'running' ? trial : undefined;

export const runningRolloutOf = ({ rollouts }: Trials): RolloutRecord | undefined =>
  ifRunning(rollouts.at(-1));

export const runningHoldoutOf = ({ holdouts }: Trials): HoldoutState | undefined =>
  ifRunning(holdouts.at(-1));

/** Whether the runs or a person decided against this version while it was a candidate. */
export const wasTakenBack = ({ rollouts }: Trials, version: number): boolean =>
  rollouts.some(
    ({ candidate, status, cause }) =>
      candidate.version === version &&
      (status === 'rolled_back' || (status === 'stopped' && cause === 'person')),
  );

export const withoutTimeline = ({ timeline, ...state }: RolloutRecord): RolloutState => state;

const ENDS = {
  SkillRolloutCompleted: 'completed',
  SkillRolloutRolledBack: 'rolled_back',
  SkillRolloutStopped: 'stopped',
} as const;

type Step = Exclude<RolloutFact, { type: 'SkillRolloutWished' | 'SkillRolloutStarted' }>;

function afterStep(rollout: RolloutRecord, event: Step, { at, actor }: Stamp): RolloutRecord {
  const { percent, cause, evidence } = event;
  const noting = (kind: RolloutStep['kind']) => ({
    ...rollout,
    percent,
    timeline: [...rollout.timeline, { kind, at, actor, percent, cause, evidence }],
  });
  if (event.type === 'SkillRolloutAsked') return { ...noting('asked'), askedAt: at };
  if (event.type === 'SkillRolloutAdvanced') {
    const stepsBegan = [...rollout.stepsBegan, at];
    return { ...noting('advanced'), step: rollout.step + 1, stepsBegan, askedAt: null };
  }
  const status = ENDS[event.type];
  return { ...noting(status), status, cause, askedAt: null, endedAt: at };
}

export function evolveTrials(
  trials: Trials,
  event: RolloutFact | HoldoutFact,
  stamp: Stamp,
): Partial<Trials> {
  const { rollouts, holdouts } = trials;
  const { at, actor } = stamp;
  const begun = { status: 'running', startedAt: at, startedBy: actor, endedAt: null } as const;
  switch (event.type) {
    case 'SkillRolloutWished':
      return { wished: { version: event.version, wish: event.wish } };
    case 'SkillRolloutStarted': {
      const { id, steps, minHours, stable, version, digest, percent, byPolicy } = event;
      const started: RolloutRecord = {
        ...begun,
        id,
        steps,
        minHours,
        stable,
        candidate: { version, digest },
        step: 0,
        percent,
        stepsBegan: [at],
        byPolicy,
        askedAt: null,
        cause: null,
        timeline: [{ kind: 'started', at, actor, percent, cause: null, evidence: null }],
      };
      return { rollouts: [...rollouts, started] };
    }
    case 'SkillHoldoutStarted':
      return {
        holdouts: [...holdouts, { ...begun, id: event.id, percent: event.percent, endsAt: event.endsAt }],
      };
    case 'SkillHoldoutEnded': {
      const { id, status } = event;
      // Its time runs out by the clock, however late that is recorded.
      const ended = (each: HoldoutState) => ({
        ...each,
        status,
        endedAt: status === 'completed' ? each.endsAt : at,
      });
      return { holdouts: holdouts.map((each) => (each.id === id ? ended(each) : each)) };
    }
    default:
      return {
        rollouts: rollouts.map((each) => (each.id === event.id ? afterStep(each, event, stamp) : each)),
      };
  }
}
