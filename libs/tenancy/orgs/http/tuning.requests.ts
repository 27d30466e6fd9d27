import { Transform } from 'class-transformer';
import { ALL_AGENTS } from '#libs/shared/contracts';
import { Decimal, Flag, Integer, Name, Names, Nested, optional } from '#libs/infra/platform';
import { AGENT_ID, MODEL, SCOPE_NAME } from '../names.js';

const DAYS = { min: 1, max: 3650 };
const HOURS = { min: 0.001, max: 8760 };
const AGENT_OR_ALL = {
  pattern: new RegExp(`^\\*$|${AGENT_ID.pattern.source}`),
  expects: `* or ${AGENT_ID.expects}`,
};
export const UNSET = { nullable: true, default: null } as const;

export class MemorySettingsPatch {
  @Integer("How long a run's text is kept.", { ...DAYS, default: 30 })
  retentionDays?: number;

  @Integer('How many runs of one session keep their text.', { min: 1, max: 100_000, default: 500 })
  maxPerSession?: number;
}

export class DemandSettingsPatch {
  @Integer('How many people must agree before their private requests show or count for others.', {
    min: 3,
    max: 100,
    default: 3,
  })
  minPeople?: number;
}

export class RoutingSettingsPatch {
  @Integer('The fewest runs from which a model is judged.', { min: 1, max: 100_000, default: 5 })
  minSampleSize?: number;

  @Name('The end of the precedence chain, for a call that names no default.', MODEL, UNSET)
  defaultModel?: string | null;
}

export class SynthesisSettingsPatch {
  @Flag('Whether the scheduled pass runs.', { default: true })
  enabled?: boolean;

  @Names(
    'The agents whose shared runs it reads, or `*` for all. One id stands for a list of one.',
    AGENT_OR_ALL,
    {
      default: [ALL_AGENTS],
    },
  )
  @Transform(({ value }: { value: unknown }) => (typeof value === 'string' ? [value] : value))
  agentId?: string[];

  @Decimal('The pause between passes.', { ...HOURS, default: 6 })
  intervalHours?: number;

  @Integer('The size of one batch.', { min: 1, max: 1000, default: 50 })
  maxDocs?: number;

  @Name('`provider:model`, which rewrites drafts as general procedures. Null keeps them plain.', MODEL, UNSET)
  rewriteModel?: string | null;
}

export class JudgeSettingsPatch {
  @Name('`provider:model`, which rates shared runs and grades evals. Null is for no judge.', MODEL, UNSET)
  model?: string | null;

  @Flag('Whether it reads and rates shared runs. Without this it only grades evals.', { default: true })
  ratesRuns?: boolean;

  @Integer('The most runs that it rates in one day (UTC).', { min: 1, max: 100_000, default: 200 })
  maxPerDay?: number;

  @Integer('How long a run waits for weightier evidence first.', { min: 0, max: 720, default: 10 })
  delayMinutes?: number;

  @Integer('The most trials of evals that it grades in 24 hours.', { min: 0, max: 100_000, default: 2000 })
  maxGradingsPerDay?: number;
}

export class CuratorSettingsPatch {
  @Flag('Whether the background pass runs.', { default: true })
  enabled?: boolean;

  @Integer('The idle days at which a skill is stale.', { ...DAYS, default: 30 })
  staleAfterDays?: number;

  @Integer('The idle days at which a skill is archived.', { ...DAYS, default: 90 })
  archiveAfterDays?: number;

  @Decimal('The pause between background passes.', { ...HOURS, default: 168 })
  intervalHours?: number;

  @Decimal('How long agents must have been quiet before a background pass.', { ...HOURS, min: 0, default: 2 })
  minIdleHours?: number;

  @Name('The profile whose runner takes the review.', SCOPE_NAME, { default: 'default' })
  agentId?: string;
}

export class AutomationSettingsPatch {
  @Integer('How many runs may be under way at once, over both runners.', { min: 1, max: 64, default: 4 })
  maxConcurrentRuns?: number;

  @Integer('How many calls to the model one run may make.', { min: 1, max: 200, default: 20 })
  maxSteps?: number;

  @Integer('How many tokens one run may use, in and out.', { min: 1000, max: 10_000_000, default: 200_000 })
  maxTokens?: number;
}

/** The settings of the features that make runs and learn from them. */
export class TuningPatch {
  @Nested('How long the text of runs is kept.', MemorySettingsPatch, optional)
  memory?: MemorySettingsPatch;

  @Nested('Unmet demand, and what search learns from use.', DemandSettingsPatch, optional)
  demand?: DemandSettingsPatch;

  @Nested('Model routing.', RoutingSettingsPatch, optional)
  routing?: RoutingSettingsPatch;

  @Nested('The drafts that are made from runs.', SynthesisSettingsPatch, optional)
  synthesis?: SynthesisSettingsPatch;

  @Nested('The model that rates shared runs and grades evals.', JudgeSettingsPatch, optional)
  judge?: JudgeSettingsPatch;

  @Nested('The curator.', CuratorSettingsPatch, optional)
  curator?: CuratorSettingsPatch;

  @Nested('The bounds on the runs of automations.', AutomationSettingsPatch, optional)
  automations?: AutomationSettingsPatch;
}
