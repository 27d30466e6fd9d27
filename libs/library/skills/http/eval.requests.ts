import {
  EVAL_ARMS,
  EVAL_STATUSES,
  TRIAL_ERRORS,
  type EvalArm,
  type EvalStatus,
  type TrialError,
} from '#libs/shared/contracts';
import { isObject } from '#libs/shared/kernel';
import {
  clearable,
  Content,
  Decimal,
  DIGEST,
  Field,
  Flag,
  Integer,
  listOf,
  Name,
  Nested,
  OneOf,
  optional,
  stringOf,
  Text,
  type Rule,
} from '#libs/infra/platform';
import { SkillPageQuery } from './requests.js';

const nullable = { nullable: true } as const;
const list = { list: true } as const;
const AMOUNT = { min: 0, max: 1e12 };
const STRINGS = listOf(stringOf(), { max: 2000 });
const ANY_OBJECT: Rule<object> = { test: isObject, schema: { type: 'object' }, expects: 'an object' };
const RECOMPUTED = 'Ignored: the server works it out.';

export class TrialErrorRequest {
  @OneOf('What went wrong.', TRIAL_ERRORS)
  code!: TrialError;

  @Content('The details.')
  message!: string;
}

export class AssertionResultRequest {
  @Content('The assertion, as the suite words it.')
  text!: string;

  @Flag('Null if it was not graded.', nullable)
  passed!: boolean | null;

  @Content('What shows it.')
  evidence!: string;
}

export class TrialRequest {
  @OneOf('`without_skill` is the baseline.', EVAL_ARMS)
  arm!: EvalArm;

  @Nested('Why it did not finish.', TrialErrorRequest, optional)
  error?: TrialErrorRequest;

  @Flag('Whether the agent loaded the skill.', optional)
  loaded?: boolean;

  @Nested("One for each of the case's assertions.", AssertionResultRequest, list)
  assertion_results!: AssertionResultRequest[];

  @Decimal('How long it took.', AMOUNT)
  duration_ms!: number;

  @Decimal('The tokens that it used.', { ...AMOUNT, ...optional })
  total_tokens?: number;
}

export class CaseResultRequest {
  @Content("The case's id in the suite.")
  id!: string;

  @Content("The case's name.", optional)
  name?: string;

  @Content("The case's prompt.")
  prompt!: string;

  @OneOf(RECOMPUTED, EVAL_STATUSES, optional)
  status?: EvalStatus;

  @Nested('Why it could not run, or the first error of its trials.', TrialErrorRequest, optional)
  error?: TrialErrorRequest;

  @Nested('Its runs, in both arms.', TrialRequest, list)
  trials!: TrialRequest[];
}

export class QueryResultRequest {
  @Content('The query, as the suite words it.')
  query!: string;

  @Flag('As in the suite.')
  should_trigger!: boolean;

  @Decimal('The share of repeats that loaded the skill.', { min: 0, max: 1 })
  trigger_rate!: number;

  @Flag('It counts only if `trigger_rate` agrees.')
  passed!: boolean;

  @Field('The other skills that took the query.', STRINGS)
  takenBy!: string[];

  @Nested('Why it did not finish.', TrialErrorRequest, optional)
  error?: TrialErrorRequest;
}

export class TriggerResultsRequest {
  @OneOf('By search, or by real loads.', ['estimate', 'agent'])
  method!: 'estimate' | 'agent';

  @Integer(RECOMPUTED, { min: 0, ...optional })
  passed?: number;

  @Integer(RECOMPUTED, { min: 0, ...optional })
  total?: number;

  @Nested("One for each of the suite's queries.", QueryResultRequest, list)
  items!: QueryResultRequest[];
}

export class DisplacementRequest {
  @Text('The other skill.', { max: 100 })
  key!: string;

  @Field('Those of its own queries that this version would take.', STRINGS)
  queries!: string[];
}

export class EvalReportRequest {
  @Text('The key in the path.', { max: 100, ...optional })
  key?: string;

  @Name('The digest of the files that were evaluated. They need not be uploaded yet.', DIGEST)
  digest!: string;

  @Name('The digest of their suite.', DIGEST)
  suiteDigest!: string;

  @Text('The agent that ran the cases, if one did.', { max: 1000, ...clearable })
  agent?: string | null;

  @Text("The agent's model.", { max: 1000, ...clearable })
  model?: string | null;

  @Text('The model that graded assertions in words.', { max: 1000, ...clearable })
  judge?: string | null;

  @Name('The digest of the version that `without_skill` had. Null for no skill.', DIGEST, clearable)
  baseline?: string | null;

  @OneOf(
    'The server works it out from the trials, and keeps this one only if it is worse.',
    EVAL_STATUSES,
    optional,
  )
  status?: EvalStatus;

  @Field('Why it did not pass. They are kept if the trials give no reason.', STRINGS, optional)
  failures?: string[];

  @Nested('The trigger queries.', TriggerResultsRequest, clearable)
  triggers?: TriggerResultsRequest | null;

  @Nested('The skills that it would take queries from.', DisplacementRequest, list)
  displaces!: DisplacementRequest[];

  @Nested('The cases.', CaseResultRequest, list)
  cases!: CaseResultRequest[];

  @Field(RECOMPUTED, ANY_OBJECT, clearable)
  run_summary?: object | null;
}

export class EvalResultQuery extends SkillPageQuery {
  @Name('Only the results for the files with this digest.', DIGEST, optional)
  digest?: string;

  @Integer("Only the results for this version's files.", { min: 1, ...optional })
  version?: number;
}
