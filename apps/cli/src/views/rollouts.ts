import {
  ADVICE_TEXT,
  describeEvidence,
  describeRollout,
  measuresOf,
  otherWarnings,
  type Rollout,
  type RolloutNote,
  type RolloutReport,
} from '#libs/shared/contracts';
import { oneLine } from '#libs/shared/kernel';
import { indent } from '../terminal/measure.js';
import type { Style } from '../terminal/style.js';
import { commandLine, count, inScope, shortTime, toneOf } from './words.js';

type AnyRollout = Rollout | RolloutReport;

const statusOf = (status: string, style: Style) => toneOf(status, style)(status.replace('_', ' '));

const ADJUSTED =
  'The difference allows for the step and for how people fared before, so it is not simply the gap between the rates.';

const titleOf = ({ key, scope, candidate }: AnyRollout, style: Style) =>
  `${style.bold(key)} v${candidate.version}${inScope(scope)}`;

/** Each names the candidate, so that it does nothing to a newer one. */
function steeringLines({ key, scope, candidate, steps, step }: AnyRollout, style: Style): string[] {
  const command = (verb: string, option = '') =>
    style.cyan(commandLine(`skill rollout ${verb} ${key} --version ${candidate.version}${option}`, scope));
  const next = steps[step + 1];
  return style.fields([
    [`Go to ${next}%`, next === undefined ? null : command('promote', ' --next')],
    ['Promote it', command('promote')],
    ['Stop it', command('stop')],
  ]);
}

function stepsOf({ status, steps, step }: RolloutReport, style: Style): string {
  const reached = status === 'completed' ? steps.length : step;
  return [...steps.map((percent) => `${percent}%`), 'everyone']
    .map((name, index) => (index === reached ? style.bold(`[${name}]`) : name))
    .join(' → ');
}

function armLines(report: RolloutReport, style: Style): string[] {
  return style.table(measuresOf(report), [
    { title: 'measure', cell: ({ name }) => name },
    { title: `v${report.stable.version}, stable`, cell: ({ stable }) => stable ?? '-', align: 'right' },
    {
      title: `v${report.candidate.version}, candidate`,
      cell: ({ candidate }) => candidate ?? '-',
      align: 'right',
    },
    { title: 'difference (90% interval)', cell: ({ difference }) => difference },
  ]);
}

export function rolloutView(report: RolloutReport, style: Style): string[] {
  const { status, minHours, startedAt, endedAt, advice, timeline } = report;
  const moments = timeline.flatMap(({ at, type, automatic, message, evidence }) => [
    `${style.dim(shortTime(at))} ${statusOf(type, style)}${automatic ? ', by itself' : ''}`,
    ...indent(style.prose(oneLine(message))),
    ...indent(evidence ? style.prose(describeEvidence(evidence)).map((line) => style.dim(line)) : []),
  ]);
  return [
    `${titleOf(report, style)}: ${statusOf(status, style)}`,
    describeRollout(report),
    '',
    ...style.fields([
      [
        'Steps',
        stepsOf(report, style) + (minHours > 0 ? `, each for at least ${count(minHours, 'hour')}` : ''),
      ],
      ['Started', shortTime(startedAt)],
      ['Ended', shortTime(endedAt)],
    ]),
    '',
    ...armLines(report, style),
    ...style.prose(ADJUSTED).map((line) => style.dim(line)),
    ...(advice ? style.section(ADVICE_TEXT[advice.action], style.prose(advice.message)) : []),
    ...style.section(
      'Warnings',
      otherWarnings(report).flatMap(({ message }) => style.prose(message).map((line) => style.yellow(line))),
    ),
    ...style.section('Timeline', moments),
    ...style.section('To decide yourself', status === 'running' ? steeringLines(report, style) : []),
  ];
}

export const steeredView = (rollout: Rollout, style: Style): string[] => [
  `${style.bold(rollout.key)}${inScope(rollout.scope)}: ${describeRollout(rollout)}`,
];

/** A rollout in the review list, with the commands that settle it. */
export function askingLines(rollout: Rollout, style: Style): string[] {
  const { key, scope, askedAt } = rollout;
  return [
    `${titleOf(rollout, style)} ${style.yellow('rollout needs a decision')} ${style.dim(`(asked ${shortTime(askedAt)})`)}`,
    ...indent([
      ...style.prose(describeRollout(rollout)),
      `"${commandLine(`skill rollout show ${key}`, scope)}" shows why.`,
      ...steeringLines(rollout, style),
    ]),
  ];
}

/** Below the line of the version that was installed or approved. */
export const rolloutNoteLines = (note: RolloutNote | undefined, style: Style): string[] =>
  note ? style.prose(`${note.status === 'skipped' ? 'No rollout. ' : ''}${note.message}`) : [];
