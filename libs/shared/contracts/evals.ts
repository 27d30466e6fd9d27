export const CODE_ASSERTIONS = ['output_contains', 'output_matches', 'file_exists', 'command'] as const;

/** `text` says what is asserted, in the author's words where they gave any. */
export type EvalAssertion = { text: string } & (
  | { type: 'output_contains'; value: string }
  | { type: 'output_matches'; pattern: string; flags?: string }
  | { type: 'file_exists'; path: string }
  | { type: 'command'; command: string }
  | { type: 'judged' }
);

export interface EvalCase {
  id: string;
  name?: string;
  prompt: string;
  expectedOutput?: string;
  /** Input files, by their paths in the skill. */
  files: string[];
  assertions: EvalAssertion[];
  /** Why it cannot run, such as an input file that the skill lacks. It then fails with no trial. */
  fault?: string;
}

export interface TriggerQuery {
  query: string;
  shouldTrigger: boolean;
}

export interface EvalSuite {
  /** Covers the cases, their input files and the queries, and not how the files are laid out. */
  digest: string;
  cases: EvalCase[];
  queries: TriggerQuery[];
  /** The SHA-256 of each input file, by its path. */
  inputs?: Record<string, string>;
  /** Likewise, of the skill's files that its `command` assertions may run or read. */
  scripts?: Record<string, string>;
  /** What its author should know, though it can be read. */
  warnings?: string[];
}

/** `ungraded`: nothing failed, but something could not be checked. */
export const EVAL_STATUSES = ['passed', 'failed', 'ungraded'] as const;
export type EvalStatus = (typeof EVAL_STATUSES)[number];

/** `without_skill` is the baseline: no skill, or the served version. */
export const EVAL_ARMS = ['with_skill', 'without_skill'] as const;
export type EvalArm = (typeof EVAL_ARMS)[number];

export const TRIAL_ERRORS = [
  'timeout',
  'crashed',
  'output_flood',
  'tools_denied',
  'agent_error',
  'budget_exhausted',
  'invalid_case',
] as const;
export type TrialError = (typeof TRIAL_ERRORS)[number];

export interface AssertionResult {
  text: string;
  /** Null if it was not graded. */
  passed: boolean | null;
  evidence: string;
}

/** One run of one case in one arm. */
export interface EvalTrial {
  arm: EvalArm;
  error?: { code: TrialError; message: string };
  /** Whether the agent loaded the skill, where its output tells. */
  loaded?: boolean;
  assertion_results: AssertionResult[];
  duration_ms: number;
  total_tokens?: number;
}

export interface CaseResult {
  id: string;
  name?: string;
  prompt: string;
  status: EvalStatus;
  /** The first error of its trials. */
  error?: EvalTrial['error'];
  trials: EvalTrial[];
}

export interface EvalMeasure {
  mean: number;
  stddev: number;
  /** 95%. Null with too few trials. */
  interval: [number, number] | null;
}

/** A measure is null where no trial gave it. */
export interface ArmSummary {
  pass_rate: EvalMeasure | null;
  time_seconds: EvalMeasure | null;
  tokens: EvalMeasure | null;
}

/** The Agent Skills format's summary, with intervals added. */
export interface EvalRunSummary {
  with_skill: ArmSummary;
  without_skill: ArmSummary;
  delta: {
    pass_rate: number | null;
    time_seconds: number | null;
    tokens: number | null;
    intervals: Record<keyof ArmSummary, [number, number] | null>;
  };
}

export interface QueryResult {
  query: string;
  should_trigger: boolean;
  /** The share of repeats that loaded the skill. An estimate gives 0 or 1. */
  trigger_rate: number;
  passed: boolean;
  /** Other skills that took the query. */
  takenBy: string[];
  error?: EvalTrial['error'];
}

export interface TriggerResults {
  /** `estimate`: by search, with no model. `agent`: real loads. */
  method: 'estimate' | 'agent';
  passed: number;
  total: number;
  items: QueryResult[];
}

/** A served skill, and those of its own queries that this version would take from it. */
export interface Displacement {
  key: string;
  queries: string[];
}

/** What one evaluation of one version found. */
export interface EvalReport {
  key: string;
  digest: string;
  suiteDigest: string;
  /** Null if no agent ran, and so no case did. */
  agent: string | null;
  model: string | null;
  judge: string | null;
  /** The digest of the version that `without_skill` had, or null for no skill. */
  baseline: string | null;
  status: EvalStatus;
  /** Why it did not pass, in sentences. */
  failures: string[];
  triggers: TriggerResults | null;
  displaces: Displacement[];
  cases: CaseResult[];
  run_summary: EvalRunSummary | null;
}

/** One way in which a suite asks less than the one before it. */
export interface SuiteWeakening {
  kind: string;
  message: string;
}
