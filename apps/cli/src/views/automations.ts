import {
  describeEvals,
  evalRunnerCommand,
  type AutomationRun,
  type AutomationStatus,
  type RunStatus,
} from '#libs/shared/contracts';
import { oneLine, truncate } from '#libs/shared/kernel';
import type { Paint, Style } from '../terminal/style.js';
import type { Column } from '../terminal/table.js';
import { count, linesOf, shortDigest, shortTime, size } from './words.js';

const MAX_NOTE_LENGTH = 80;

function toneOf(status: RunStatus | undefined, style: Style): Paint {
  if (status === 'completed') return style.green;
  if (status === 'failed' || status === 'timeout') return style.red;
  return status === 'pending' || status === 'running' ? style.yellow : style.dim;
}

const seconds = (ms: number) => `${Number((ms / 1000).toFixed(1))} s`;

function slotIn(timeZone: string, slot: string): string {
  if (timeZone === 'UTC') return shortTime(slot);
  const parts = { weekday: 'short', hour: '2-digit', minute: '2-digit' } as const;
  return `${shortTime(slot)}  ${new Date(slot).toLocaleString('en-GB', { timeZone, ...parts })} in ${timeZone}`;
}

export const AUTOMATION_COLUMNS: Column<AutomationStatus>[] = [
  { title: 'id', cell: ({ id }) => id },
  { title: 'name', cell: ({ id, name }) => (name === id ? '' : name), cut: 'end' },
  { title: 'profile', cell: ({ profileId }) => profileId },
  { title: 'schedule', cell: ({ schedule }) => schedule, cut: 'end' },
  { title: 'zone', cell: ({ timezone }) => (timezone === 'UTC' ? '' : timezone), cut: 'start' },
  { title: 'next', cell: ({ nextRunAt }) => shortTime(nextRunAt) || 'disabled' },
  {
    title: 'last',
    cell: ({ lastRun }) => lastRun?.status,
    paint: ({ lastRun }, style) => toneOf(lastRun?.status, style),
  },
];

export function automationDetail(automation: AutomationStatus, style: Style): string[] {
  const { id, name, timezone, jitterSec, maxRetries, monitor, origin, lastRun, evals } = automation;
  const first = automation.monitorNotifyFirstRun ? 'announced' : 'not announced';
  return [
    `${style.bold(id)} ${automation.enabled ? style.green('enabled') : style.dim('disabled')}`,
    ...style.fields([
      ['name', name === id ? null : name],
      ['profile', automation.profileId],
      ['schedule', `${automation.schedule} (${timezone})`],
      [
        'prompt',
        evals ? null : `${size(automation.promptBytes)}, SHA-256 ${shortDigest(automation.promptSha256)}`,
      ],
      ['evaluates', evals && describeEvals(evals)],
      ['runner', evals && evalRunnerCommand(automation.profileId, evals)],
      ['jitter', jitterSec ? `up to ${jitterSec} s` : null],
      ['timeout', seconds(automation.timeoutMs)],
      ['retries', maxRetries ? `${maxRetries}, ${seconds(automation.retryBackoffMs)} apart` : null],
      ['monitor', monitor ? `on; the first output is ${first}` : null],
      ['blueprint', origin?.bundleId],
      [
        'last run',
        lastRun && `${toneOf(lastRun.status, style)(lastRun.status)}, ${shortTime(lastRun.scheduledFor)}`,
      ],
    ]),
    ...style.section(
      'Next slots',
      automation.nextSlots.map((slot) => slotIn(timezone, slot)),
    ),
  ];
}

const noteOn = ({ missedSlots, suppressed, error, output }: AutomationRun) =>
  [
    missedSlots > 0 && `${count(missedSlots, 'slot')} missed`,
    suppressed && 'suppressed',
    oneLine(error ?? output ?? ''),
  ]
    .filter(Boolean)
    .join('; ');

export const EXECUTION_COLUMNS: Column<AutomationRun>[] = [
  { title: 'id', cell: ({ id }) => id },
  { title: 'slot', cell: ({ scheduledFor }) => shortTime(scheduledFor) },
  { title: 'status', cell: ({ status }) => status, paint: ({ status }, style) => toneOf(status, style) },
  { title: 'by', cell: ({ triggeredBy }) => triggeredBy },
  {
    title: 'took',
    cell: ({ durationMs }) => (durationMs === null ? '' : seconds(durationMs)),
    align: 'right',
  },
  { title: 'result', cell: (execution) => truncate(noteOn(execution), MAX_NOTE_LENGTH), cut: 'end' },
];

export function executionDetail(
  { id, status, durationMs, output, error }: AutomationRun,
  style: Style,
): string[] {
  return [
    `Run ${id}: ${toneOf(status, style)(status)}${durationMs === null ? '' : ` after ${seconds(durationMs)}`}`,
    ...style.section('Output', linesOf(output)),
    ...style.section('Error', linesOf(error)),
  ];
}
