import type { ArmFigures, ArmWarning, Difference } from './rollout-evidence.js';
import type { Holdout } from './rollouts.js';

/** For so long after a run has ended, a revision of its outcome still changes a holdout's result. */
export const HOLDOUT_SETTLES_AFTER_DAYS = 14;

export interface HoldoutArm extends ArmFigures {
  /** The share of these runs that loaded the skill. Null with fewer than 5 people. */
  loadedShare: number | null;
}

export interface HoldoutComparison {
  withSkill: HoldoutArm;
  heldOut: HoldoutArm;
  /** The success rate with the skill less that without: 0.1 is 10 points better. Null with too few people. */
  difference: Difference | null;
  /** The relative change in a run's tokens with the skill: 0.2 is a fifth more. */
  tokensChange: Difference | null;
  /** The same for a run's duration. */
  durationChange: Difference | null;
}

export type HoldoutVerdict = 'helps' | 'hurts' | 'no_difference' | 'too_little_traffic';

export interface HoldoutWarning {
  code:
    | Exclude<ArmWarning['code'], 'too_few_people'>
    | 'loaded_while_held_out'
    | 'seldom_loaded'
    | 'loaded_elsewhere'
    | 'unequal_fit'
    | 'missing_prompts'
    | 'check_disagrees';
  message: string;
}

export interface HoldoutResult {
  /** It rests on the success rate alone. */
  verdict: HoldoutVerdict;
  /** The verdict in plain words, with its figures. */
  summary: string;
  /** The comparison that the verdict rests on. It is `all` if most runs came without a prompt. */
  judgedOn: 'applicable' | 'all';
  /** The runs whose prompt was about the skill, whether or not they loaded it. */
  applicable: HoldoutComparison;
  /** Every run of the same people, as a check that needs no judgement of prompts. */
  all: HoldoutComparison;
  /** These count only under `all`. */
  runsWithoutPrompt: number;
  warnings: HoldoutWarning[];
}

/** A holdout, running or ended, and what it has shown. */
export interface HoldoutReport extends Holdout, HoldoutResult {}
