import {
  MAX_KEPT_OUTPUT_BYTES,
  type AutomationEvals,
  type AutomationRun,
  type Runner,
  type RunStatus,
  type RunUsage,
  type Trigger,
} from '#libs/shared/contracts';
import { cutToBytes, sha256, storable } from '#libs/shared/kernel';
import type { AutomationState } from './automation.js';

/** What a runner is to do. */
export interface Task {
  prompt: string;
  /** If set, the only tools that it may use. */
  tools?: readonly string[];
  /** The `agentId` that its tool calls count for. Default: the profile. */
  countAs?: string;
  /** Evaluate these skills. The prompt is then empty. */
  evals?: AutomationEvals;
}

/** One execution of an automation, as it is stored. */
export interface Execution {
  orgId: string;
  id: string;
  seq: number;
  automationId: string | null;
  /** Its automation is gone, though another may since have taken the id. */
  removed: boolean;
  task: Task | null;
  profile: string;
  triggeredBy: Trigger;
  scheduledFor: Date;
  attempt: number;
  missedSlots: number;
  status: RunStatus;
  readyAt: Date;
  timeoutMs: number;
  runner: Runner | null;
  dispatchedAt: Date | null;
  deadline: Date | null;
  lease: string | null;
  leasedUntil: Date | null;
  startedAt: Date | null;
  completedAt: Date | null;
  output: string | null;
  error: string | null;
  usage: RunUsage | null;
  suppressed: boolean;
  untold: boolean;
  retryAt: Date | null;
  forgetAt: Date | null;
}

type Chosen = 'automationId' | 'profile' | 'triggeredBy' | 'scheduledFor' | 'readyAt' | 'timeoutMs';
export type NewExecution = Pick<Execution, Chosen> &
  Partial<Pick<Execution, 'id' | 'task' | 'attempt' | 'missedSlots'>>;

export interface Ending {
  status: Exclude<RunStatus, 'pending' | 'running'>;
  output?: string | undefined;
  error?: string | undefined;
  usage?: RunUsage | undefined;
  /** Trying again would not help, as when there is no runner or model. */
  final?: boolean | undefined;
}

export const later = (time: Date, ms: number): Date => new Date(time.getTime() + ms);

export const pending = (execution: NewExecution & Pick<Execution, 'orgId' | 'id' | 'seq'>): Execution => ({
  removed: false,
  task: null,
  attempt: 0,
  missedSlots: 0,
  status: 'pending',
  runner: null,
  dispatchedAt: null,
  deadline: null,
  lease: null,
  leasedUntil: null,
  startedAt: null,
  completedAt: null,
  output: null,
  error: null,
  usage: null,
  suppressed: false,
  untold: false,
  retryAt: null,
  forgetAt: null,
  ...execution,
});

/** The execution for the latest of an automation's due slots, which counts the earlier ones as missed. */
export const forSlot = (
  { id, definition }: AutomationState,
  { latest, missed }: { latest: number; missed: number },
): NewExecution => ({
  automationId: id,
  profile: definition.profile,
  triggeredBy: 'schedule',
  scheduledFor: new Date(latest),
  missedSlots: missed,
  readyAt: new Date(latest),
  timeoutMs: definition.timeoutMs,
});

/** The same on every node, and spread over the automations that share a slot. */
export function jitterMs(orgId: string, { id, definition }: AutomationState, slot: number): number {
  if (definition.jitterSec === 0) return 0;
  return parseInt(sha256(`${orgId} ${id} ${slot}`).slice(0, 10), 16) % (1000 * definition.jitterSec + 1);
}

/** Back in the queue, under the same id. */
export const unleased = (execution: Execution): Execution => ({
  ...execution,
  status: 'pending',
  lease: null,
  leasedUntil: null,
});

export interface EndingContext {
  now: Date;
  /** As it is now. Undefined once it is removed. */
  automation: AutomationState | undefined;
  /** The digest of the last completed execution's output. */
  lastOutput: string | null;
  keepTextMs: number;
}

function isSuppressed(
  { triggeredBy }: Execution,
  output: string,
  { automation, lastOutput }: EndingContext,
): boolean {
  if (!automation?.definition.monitor || triggeredBy === 'manual') return false;
  return lastOutput === null ? !automation.definition.monitorNotifyFirstRun : lastOutput === output;
}

function retryTime(
  execution: Execution,
  { status, final }: Ending,
  { automation, now }: EndingContext,
): Date | null {
  if (final || (status !== 'failed' && status !== 'timeout') || execution.triggeredBy === 'manual')
    return null;
  if (!automation?.enabled || execution.attempt >= automation.definition.maxRetries) return null;
  return later(now, automation.definition.retryBackoffMs);
}

const kept = (text: string | undefined) => (text ? storable(cutToBytes(text, MAX_KEPT_OUTPUT_BYTES)) : null);

/**
 * Takes text that holds no secret. Also gives the digest that a monitor compares the next output with, if the
 * execution completed.
 */
export function ended(
  execution: Execution,
  ending: Ending,
  known: EndingContext,
): { execution: Execution; outputDigest?: string } {
  const { status, output = '' } = ending;
  const outputDigest = status === 'completed' ? sha256(output.trimEnd()) : undefined;
  return {
    outputDigest,
    execution: {
      ...execution,
      status,
      completedAt: known.now,
      leasedUntil: null,
      output: kept(output),
      error: kept(ending.error),
      usage: ending.usage ?? execution.usage,
      suppressed: outputDigest !== undefined && isSuppressed(execution, outputDigest, known),
      untold: status !== 'skipped',
      retryAt: retryTime(execution, ending, known),
      forgetAt: later(known.now, known.keepTextMs),
    },
  };
}

export function describeExecution(execution: Execution): AutomationRun {
  const { id, status, triggeredBy, attempt, missedSlots, runner, output, error, suppressed } = execution;
  const [startedAtMs, completedAtMs] = [
    execution.startedAt?.getTime() ?? null,
    execution.completedAt?.getTime() ?? null,
  ];
  return {
    id,
    jobId: execution.automationId,
    profileId: execution.profile,
    scheduledFor: execution.scheduledFor.toISOString(),
    status,
    triggeredBy,
    attempt,
    missedSlots,
    runner,
    ...(execution.task?.evals && { evaluates: true }),
    dispatchedAtMs: execution.dispatchedAt?.getTime() ?? null,
    startedAtMs,
    completedAtMs,
    durationMs: startedAtMs && completedAtMs ? Math.max(completedAtMs - startedAtMs, 0) : null,
    output,
    error,
    suppressed,
    usage: execution.usage ?? {},
  };
}
