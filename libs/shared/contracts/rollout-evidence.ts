import type { SkillAddress } from './common.js';
import type { Interval } from './outcomes.js';

/** An arm with fewer people has no rates or means, since they would tell of one person. */
export const MIN_PEOPLE_IN_ARM = 5;

/** Each rate and mean is the average of the people's own, and is null with fewer than 5 such people. */
export interface ArmFigures {
  /** The people with a run. One who moved to the candidate counts in both arms. */
  people: number;
  runs: number;
  /** The runs whose outcome is known. */
  rated: number;
  /** From 0 to 1. */
  successRate: number | null;
  /** The share of runs whose outcome is not known. */
  unknownShare: number | null;
  /** Of one run. */
  tokens: number | null;
  durationMs: number | null;
}

/** Each end holds with 95% confidence, however often it is looked at. */
export interface Difference extends Interval {
  estimate: number;
}

export interface ArmWarning {
  code: 'too_few_people' | 'sample_ratio_mismatch' | 'unequal_unknowns';
  message: string;
}

export interface ArmComparison {
  stable: ArmFigures;
  candidate: ArmFigures;
  /** The candidate's success rate less the stable one's: -0.1 is 10 points worse. Null with too few people. */
  difference: Difference | null;
  /** The relative change in a run's tokens: 0.2 is a fifth more. It decides nothing. */
  tokensChange: Difference | null;
  /** The same for a run's duration. */
  durationChange: Difference | null;
  warnings: ArmWarning[];
}

export interface RolloutArm extends ArmFigures {
  version: number;
}

export interface RolloutAdvice {
  /** `ask` means that the rollout cannot go on without a person, unless more runs settle it. */
  action: 'wait' | 'advance' | 'complete' | 'roll_back' | 'ask';
  reason:
    | 'clearly_worse'
    | 'no_worse'
    | 'min_hours'
    | 'inconclusive'
    | 'too_little_traffic'
    | 'sample_ratio_mismatch'
    | 'unequal_unknowns';
  message: string;
}

/** What a step of a rollout was decided on. It names nobody. */
export interface RolloutEvidence extends ArmComparison {
  stable: RolloutArm;
  candidate: RolloutArm;
  advice: RolloutAdvice;
}

/** The figures from the rollout's start until `at`. */
export interface RolloutPoint {
  at: string;
  percent: number;
  stable: ArmFigures;
  candidate: ArmFigures;
  difference: Difference | null;
}

export interface RolloutMoment {
  at: string;
  type: 'started' | 'advanced' | 'asked' | 'completed' | 'rolled_back' | 'stopped';
  /** The candidate's share from then on. */
  percent: number;
  /** Whether the server took this step by itself. */
  automatic: boolean;
  message: string;
  evidence: RolloutEvidence | null;
}

/** A skill's newest rollout, running or ended. */
export interface RolloutReport extends Omit<RolloutEvidence, 'advice'>, SkillAddress {
  id: string;
  status: 'running' | 'completed' | 'rolled_back' | 'stopped';
  /** Who gets the candidate now: 100 once completed, and 0 once rolled back or stopped. */
  percent: number;
  steps: number[];
  /** The index in `steps` of the current step, or of the last one that was reached. */
  step: number;
  minHours: number;
  startedAt: string;
  endedAt: string | null;
  /** Null once it has ended. */
  advice: RolloutAdvice | null;
  /** Oldest first, as is `timeline`. */
  history: RolloutPoint[];
  timeline: RolloutMoment[];
}
