import { Transform } from 'class-transformer';
import { ArrayMaxSize, ValidateBy } from 'class-validator';
import {
  BASES,
  FAMILIES,
  MAX_RUN_DURATION_MS,
  MAX_RUN_STEPS,
  MAX_RUNS_PER_REQUEST,
  MAX_STEP_CHARACTERS,
  MAX_STEP_TITLE_CHARACTERS,
  MAX_STEPS_CHARACTERS,
  STEP_KINDS,
  textOfStep,
  type RunStep,
  OUTCOMES,
  RUNS_KEPT_FOR_DAYS,
  VISIBILITIES,
  type Basis,
  type Family,
  type Outcome,
  type Visibility,
} from '#libs/shared/contracts';
import { AGENT_ID, SCOPE_NAME } from '#libs/tenancy/orgs';
import {
  Content,
  Decimal,
  DIGEST,
  Field,
  Flag,
  Integer,
  Name,
  Names,
  Nested,
  OneOf,
  optional,
  Text,
  Time,
  type Rule,
} from '#libs/infra/platform';
import { isObject } from '#libs/shared/kernel';

const MAX_SKILLS = 100;
const MAX_META_CHARACTERS = 4096;
const TOKEN_COUNT = { min: 0, max: 1e12 };

export const LABEL = { pattern: /^[^\0]{0,4096}$/, expects: 'text of at most 4096 characters' };
const TOOL = { pattern: /^[^\p{Cc}]{1,200}$/u, expects: 'a name of 1 to 200 characters' };

const META: Rule<Record<string, unknown>> = {
  test: (value): value is Record<string, unknown> =>
    isObject(value) && JSON.stringify(value).length <= MAX_META_CHARACTERS,
  schema: { type: Object },
  expects: `an object of at most ${MAX_META_CHARACTERS} characters as JSON`,
};

export class UsedSkill {
  @Text(
    'A key that the library does not have is ignored. It may be a name as the agent spells it, such as `acme:deploy`.',
    { max: 200 },
  )
  key!: string;

  @Integer('Default: the one that the caller loaded, or else is served. 0 says that it is not known.', {
    min: 0,
    max: 2 ** 31 - 1,
    ...optional,
  })
  version?: number;

  @Name(
    'Of the files on disk. It gives the version, which is unknown if the library never served them.',
    DIGEST,
    optional,
  )
  digest?: string;

  @Time('When the agent loaded it from disk. The server records that load, once.', optional)
  loadedAt?: string;
}

export class TokenUsage {
  @Integer('Those that the model read, apart from its cache.', TOKEN_COUNT)
  input!: number;

  @Integer('Those that the model wrote.', TOKEN_COUNT)
  output!: number;

  @Integer('Those that were read from the cache.', { ...TOKEN_COUNT, ...optional })
  cacheRead?: number;

  @Integer('Those that were written to the cache.', { ...TOKEN_COUNT, ...optional })
  cacheWrite?: number;
}

const FIELD_OF_KIND = { command: 'command', edit: 'path', load: 'key' } as const;
const STEP_TEXT = { max: MAX_STEP_CHARACTERS, ...optional };

const HasItsField = () =>
  ValidateBy({
    name: 'hasItsField',
    validator: {
      validate: (kind, args) =>
        Object.entries(FIELD_OF_KIND).every(
          ([each, name]) => (each === kind) === !!(args?.object as ReportedStep)[name],
        ),
      defaultMessage: () => 'must be command with "command", edit with "path", or load with "key"',
    },
  });

export class ReportedStep {
  @OneOf('A command that worked, a file that was edited, or a skill that was loaded.', STEP_KINDS)
  @HasItsField()
  kind!: RunStep['kind'];

  @Text('Of a command. A secret in it is redacted.', STEP_TEXT)
  command?: string;

  @Flag('The command proved the work.', optional)
  check?: boolean;

  @Text('Of a command: what it is for, in a few words.', { max: MAX_STEP_TITLE_CHARACTERS, ...optional })
  title?: string;

  @Text('Of an edit, relative to the workspace.', STEP_TEXT)
  path?: string;

  @Text('Of a load.', STEP_TEXT)
  key?: string;
}

const lengthOf = (step: unknown) => (isObject(step) ? textOfStep(step).length || 0 : 0);

export const FitsRun = (): PropertyDecorator =>
  ValidateBy({
    name: 'fitsRun',
    validator: {
      validate: (steps) =>
        !Array.isArray(steps) ||
        (steps.length <= MAX_RUN_STEPS &&
          steps.reduce<number>((sum, step) => sum + lengthOf(step), 0) <= MAX_STEPS_CHARACTERS),
      defaultMessage: () =>
        `must be at most ${MAX_RUN_STEPS} steps, with ${MAX_STEPS_CHARACTERS} characters in all`,
    },
  });

export class Run {
  @Text('A run with an id that the org has seen counts once. Default: a new one.', { max: 200, ...optional })
  id?: string;

  @Name("A label. The key's `agentId` wins over it.", AGENT_ID, optional)
  agentId?: string;

  @Name('The conversation that it belongs to.', LABEL, optional)
  sessionKey?: string;

  @Name('Whom the agent worked for, so that their text can be erased.', LABEL, optional)
  person?: string;

  @Name('The folder or repository in which it ran. Routing keeps workspaces apart.', LABEL, optional)
  workspace?: string;

  @Name("Default: the caller's.", SCOPE_NAME, optional)
  project?: string;

  @Name("The model's provider.", LABEL, optional)
  provider?: string;

  @Name('The model that did the work.', LABEL, optional)
  model?: string;

  @Content('The first 2,000 bytes are kept, unless the prompt or the answer holds a secret.', optional)
  prompt?: string;

  @Content('Kept as the prompt is.', optional)
  answer?: string;

  @Nested('What it did, in order. Kept with the text, and only if the run is shared.', ReportedStep, {
    ...optional,
    list: true,
  })
  @FitsRun()
  steps?: ReportedStep[];

  @Content('The prompt that began the task, if this run went on with it. Kept as the steps are.', optional)
  task?: string;

  @Flag('The reporter found a secret in the text, and so need not send it. No text is kept.', optional)
  heldSecret?: boolean;

  @OneOf("For a prompt that is withheld or cut. Default: the prompt's.", FAMILIES, optional)
  family?: Family;

  @OneOf('Default: what `ok` gives, else `unknown`.', OUTCOMES, optional)
  outcome?: Outcome;

  @OneOf(
    'What the outcome rests on. A repeat that gives a weightier one revises the run. Default: `agent`.',
    BASES,
    optional,
  )
  basis?: Basis;

  @Time("When the person gave their word. Their latest one counts. Default: the run's end.", optional)
  ratedAt?: string;

  @Flag(
    'True is `success`, or `partial` without an answer. False is `failure`, or by `error` `aborted` or `unknown`.',
    optional,
  )
  ok?: boolean;

  @Content("Tells an abort or a provider's fault from a failure, and is not stored.", optional)
  error?: string;

  @Decimal('How long it took, in milliseconds.', { min: 0, max: MAX_RUN_DURATION_MS, ...optional })
  durationMs?: number;

  @Nested('The tokens that it took.', TokenUsage, optional)
  tokens?: TokenUsage;

  @Names('The tools that it called.', TOOL, optional)
  @Transform(({ value }: { value: unknown }) => (Array.isArray(value) ? [...new Set(value)] : value))
  tools?: string[];

  @Nested('The skills that it followed.', UsedSkill, { ...optional, list: true })
  @ArrayMaxSize(MAX_SKILLS, { message: `must be a list of at most ${MAX_SKILLS} skills` })
  skills?: UsedSkill[];

  @OneOf(
    'Only a shared run is found by other agents, or becomes a draft. Default: `private`.',
    VISIBILITIES,
    optional,
  )
  visibility?: Visibility;

  @Time(`Default: now. A run that ended over ${RUNS_KEPT_FOR_DAYS} days ago is not stored.`, optional)
  finishedAt?: string;

  @Field('Kept with the text, unless it holds a secret.', META, optional)
  @Transform(({ obj }: { obj: Run }) => obj.meta ?? undefined)
  meta?: Record<string, unknown>;
}

export class RunsRequest extends Run {
  @Nested('Many runs, in place of all the other fields.', Run, { ...optional, list: true })
  @ArrayMaxSize(MAX_RUNS_PER_REQUEST, { message: `must be a list of at most ${MAX_RUNS_PER_REQUEST} runs` })
  runs?: Run[];

  @Time(
    "The reporter's clock as it sends this. If that is wrong, the runs' times are corrected by as much.",
    optional,
  )
  sentAt?: string;
}

export class RunOutcome {
  @Text("The run's id.", { max: 200 })
  id!: string;

  @OneOf('`unknown` revises nothing.', OUTCOMES)
  outcome!: Outcome;

  @OneOf(
    'What it rests on. It must weigh more than what the run has, or be a later word of the person.',
    BASES,
  )
  basis!: Basis;

  @Time('When the person gave their word. Default: now.', optional)
  ratedAt?: string;
}

export class RunOutcomesRequest {
  @Nested('They are applied in this order.', RunOutcome, { list: true })
  @ArrayMaxSize(MAX_RUNS_PER_REQUEST, {
    message: `must be a list of at most ${MAX_RUNS_PER_REQUEST} outcomes`,
  })
  items!: RunOutcome[];

  @Time(
    "The reporter's clock as it sends this. If that is wrong, `ratedAt` is corrected by as much.",
    optional,
  )
  sentAt?: string;
}

export class HookQuery {
  @OneOf('Default: `private`.', VISIBILITIES, optional)
  visibility?: Visibility;
}
