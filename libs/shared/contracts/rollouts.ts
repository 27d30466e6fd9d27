import type { Receipt, SkillAddress } from './common.js';
import type { RolloutEvidence } from './rollout-evidence.js';

export const DEFAULT_ROLLOUT_STEPS = [10, 25, 50];
export const DEFAULT_ROLLOUT_HOURS = 24;
export const MAX_ROLLOUT_STEPS = 10;
export const MAX_ROLLOUT_HOURS = 2160;
export const MAX_HOLDOUT_PERCENT = 50;
export const MAX_HOLDOUT_DAYS = 180;

export const ROLLOUT_STATUSES = ['running', 'completed', 'rolled_back', 'stopped'] as const;
export type RolloutStatus = (typeof ROLLOUT_STATUSES)[number];
export type Arm = 'stable' | 'candidate';

export interface RolloutPlan {
  /** The rising shares of people who get the candidate, in percent. After the last one, everyone does. */
  steps: number[];
  /** How long each step lasts at least. A rollback does not wait for it. */
  minHours: number;
}

export interface ArmVersion {
  version: number;
  digest: string;
}

/**
 * Why a step was taken or a rollout ended. `candidate_ended` and `stable_ended`: that version was recalled, blocked,
 * rejected or purged. `replaced`: a newer version was released.
 */
export type RolloutCause =
  'evidence' | 'person' | 'candidate_ended' | 'stable_ended' | 'replaced' | 'removed';

export interface RolloutState extends RolloutPlan {
  /** It also salts the assignment to arms. */
  id: string;
  status: RolloutStatus;
  stable: ArmVersion;
  candidate: ArmVersion;
  /** The index into `steps` of the present step, or of the one at which it ended. */
  step: number;
  /** The share that gets the candidate now: 100 once it is completed, and 0 after any other end. */
  percent: number;
  /** When each step so far began. */
  stepsBegan: string[];
  startedAt: string;
  startedBy: string;
  /** Nobody asked for it: the org's policy started it. */
  byPolicy: boolean;
  /** When it asked a person to decide, if it did so in the present step. */
  askedAt: string | null;
  endedAt: string | null;
  cause: RolloutCause | null;
}

export interface RolloutStep {
  kind: 'started' | 'advanced' | 'asked' | 'completed' | 'rolled_back' | 'stopped';
  at: string;
  actor: string;
  /** From then on. */
  percent: number;
  cause: RolloutCause | null;
  /** Null where no runs were weighed. */
  evidence: RolloutEvidence | null;
}

export interface Rollout extends RolloutState, SkillAddress {}

export interface RolloutWithTimeline extends Rollout {
  /** Oldest first. */
  timeline: RolloutStep[];
}

export interface RolloutReceipt extends Rollout, Receipt {}

/** What became of the rollout that a write asked for, or that the policy gave it. */
export interface RolloutNote {
  /** `waiting`: it starts when the held version is released. `skipped`: there is none. */
  status: 'running' | 'waiting' | 'skipped';
  message: string;
  /** With `running`. */
  percent?: number;
  stableVersion?: number;
}

export interface HoldoutState {
  /** It also salts the choice of who is held out. */
  id: string;
  /** `completed`: its time ran out. */
  status: 'running' | 'completed' | 'stopped';
  /** The share of people from whom the skill is withheld. */
  percent: number;
  startedAt: string;
  startedBy: string;
  endsAt: string;
  endedAt: string | null;
}

export interface Holdout extends HoldoutState, SkillAddress {}

export interface HoldoutReceipt extends Holdout, Receipt {}
