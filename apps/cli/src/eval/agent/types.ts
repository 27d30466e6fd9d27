import type { BundleFile } from '#libs/formats/skill-format';
import type {
  AssertionResult,
  Displacement,
  EvalCase,
  EvalTrial,
  TriggerQuery,
  TriggerResults,
} from '#libs/shared/contracts';

export const PRESETS = ['claude-code', 'codex'] as const;
export type Preset = (typeof PRESETS)[number];

/** One version of a skill, with all its files. A trial gets them without the suite. */
export interface TrialSkill {
  key: string;
  digest: string;
  files: readonly BundleFile[];
}

/** The first is for one trial, and the others for one skill's cases and queries together. */
export interface Limits {
  trialSeconds: number;
  totalSeconds: number;
  tokens: number;
  costUsd: number;
}

export const DEFAULT_LIMITS: Limits = { trialSeconds: 300, totalSeconds: 3600, tokens: 20e6, costUsd: 20 };
export const DEFAULT_REPEATS = 3;
export const DEFAULT_CONCURRENCY = 4;

export interface TrialProgress {
  key: string;
  done: number;
  total: number;
  /** What has just ended, and how, such as `case 1, with_skill 2: passed`. */
  message: string;
}

export interface HarnessOptions {
  /** What follows `--`. */
  command: string[];
  preset?: Preset;
  /** For the presets. Any other command gets it as `SKILLHIVE_RUN_MODEL`. */
  model?: string;
  repeats?: number;
  concurrency?: number;
  limits?: Partial<Limits>;
  /** Discards the trials of an interrupted run. */
  fresh?: boolean;
  /** Without one, SIGINT, SIGTERM and SIGHUP end the trials, and the command fails as `interrupted`. */
  signal?: AbortSignal;
  onProgress?: (progress: TrialProgress) => void;
}

/** A file that a trial made or changed. `text` is missing for a binary file, and is cut for a long one. */
export interface MadeFile {
  path: string;
  size: number;
  text?: string;
}

/** Nothing in it tells the arm. */
export interface JudgeRequest {
  prompt: string;
  expectedOutput?: string;
  assertions: string[];
  answer: string;
  files: MadeFile[];
}

/** Gives one result for each assertion, in their order. If it throws, they are ungraded. */
export type Judge = (request: JudgeRequest, signal: AbortSignal) => Promise<AssertionResult[]>;

export interface CasesPlan {
  skill: TrialSkill;
  /** Null for no skill. */
  baseline: TrialSkill | null;
  cases: EvalCase[];
  judge?: Judge;
}

export interface FinishedTrial {
  trial: EvalTrial;
  /** From 1. */
  repeat: number;
  answer: string;
  /** A folder with the files that the trial made, if any. It lasts until `withHarness` ends. */
  outputs?: string;
}

export interface CasesRun {
  /** In the order of the plan. */
  cases: { evalCase: EvalCase; trials: FinishedTrial[] }[];
  model: string | null;
}

export interface TriggersPlan {
  skill: TrialSkill;
  /** The served version of the same skill, beside which the rivals hold their queries today. */
  served: TrialSkill | null;
  queries: TriggerQuery[];
  /** The other served skills, the nearest first. At most `MAX_NEIGHBOURS` are installed. */
  library: TrialSkill[];
  /** Skills of `library` with their own should-trigger queries, the likeliest to be taken first. */
  rivals: Displacement[];
}

export const MAX_NEIGHBOURS = 30;
export const MAX_RIVAL_QUERIES = 20;

export interface TriggersRun {
  /** Null if there are no queries. */
  triggers: TriggerResults | null;
  displaces: Displacement[];
  /** Rivals' queries whose trials broke, in sentences. Each is a failure, as displacement is then unknown. */
  failures: string[];
  model: string | null;
}
