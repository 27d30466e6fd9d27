import type { Page, Receipt } from './common.js';
import {
  DEFAULT_TIMING,
  type AutomationEvals,
  type RunUsage,
  type Timing,
  type TimingRequest,
} from './generated/requests.js';

export const MAX_AUTOMATIONS = 1000;
export const MAX_PROMPT_BYTES = 8192;
export const MAX_AUTOMATION_NAME_BYTES = 256;
/** Of a run's output, and of its error. */
export const MAX_KEPT_OUTPUT_BYTES = 16_384;
/** The default timeout of an automation that evaluates: a suite runs an agent many times. */
export const EVALS_TIMEOUT_MS = 3_600_000;

/** The timing among the fields of a request, a response or a form, with the default for each that it lacks. */
export function timingOf(fields: TimingRequest): Timing {
  const given = Object.keys(DEFAULT_TIMING).flatMap((name) => {
    const value = fields[name as keyof TimingRequest];
    return value === undefined ? [] : [[name, value] as const];
  });
  return { schedule: fields.schedule, ...DEFAULT_TIMING, ...Object.fromEntries(given) };
}

export const describeEvals = ({ skills, held }: AutomationEvals): string =>
  `${skills ? skills.join(', ') || 'restricted skills' : 'every skill that has a suite'}, ${held ? 'served and held' : 'as served'}`;

/** The command that starts a runner which takes such an automation's runs. */
export const evalRunnerCommand = (profile: string, { held }: AutomationEvals): string =>
  `skillhive runner --profile ${profile} ${held ? '--unapproved' : '--evals'} -- claude -p`;

/** The bundle whose activation made an automation. */
export interface Origin {
  bundleId: string;
  /** Its id in the bundle. */
  automationId: string;
  manifestDigest: string;
  definitionDigest: string;
  /** The keys of the bundle's skills. */
  skills: string[];
}

/** No answer holds the prompt. Only a runner's lease does. */
export interface Automation extends Timing {
  id: string;
  name: string;
  kind: 'cron';
  profileId: string;
  sessionKey: string;
  enabled: boolean;
  promptBytes: number;
  promptSha256: string;
  /** It evaluates skills, and has no prompt. `skills` leaves out those that are restricted from the caller. */
  evals?: AutomationEvals;
  origin: Origin | null;
  createdAt: string;
}

export interface AutomationStatus extends Automation {
  /** Null while it is disabled. */
  nextRunAt: string | null;
  /** The next three, the first being `nextRunAt`. None while it is disabled. */
  nextSlots: string[];
  lastRun: Pick<AutomationRun, 'id' | 'status' | 'scheduledFor'> | null;
}
export interface AutomationPage extends Page<AutomationStatus> {}
export interface AutomationReceipt extends Automation, Receipt {}

export const RUN_STATUSES = [
  'pending',
  'running',
  'completed',
  'failed',
  'timeout',
  'aborted',
  'skipped',
] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];
export type Trigger = 'schedule' | 'manual' | 'retry';

export const RUNNERS = ['model', 'pull'] as const;
export type Runner = (typeof RUNNERS)[number];

export interface AutomationRun {
  id: string;
  /** Null for the curator's review. */
  jobId: string | null;
  profileId: string;
  /** The slot, which a retry keeps; for a manual run, when it was asked for. */
  scheduledFor: string;
  status: RunStatus;
  triggeredBy: Trigger;
  /** 0 for the first try. */
  attempt: number;
  /** The earlier slots that passed while no worker ran. */
  missedSlots: number;
  runner: Runner | null;
  /** It evaluates skills, so it counts as no run and no use of them. */
  evaluates?: true;
  /** When its runner was first offered it. The timeout counts from here. */
  dispatchedAtMs: number | null;
  startedAtMs: number | null;
  completedAtMs: number | null;
  durationMs: number | null;
  /** Redacted, as is `error`. Both go when the org's memory of that time does. */
  output: string | null;
  error: string | null;
  /** A monitor kept it from being announced. */
  suppressed: boolean;
  usage: RunUsage;
}
export interface AutomationRunPage extends Page<AutomationRun> {}
export interface AutomationRunReceipt extends AutomationRun, Receipt {}
