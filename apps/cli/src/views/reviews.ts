import {
  describeNearCopy,
  type Audit,
  type Capabilities,
  type HoldReason,
  type KeptLine,
  type Reach,
  type RecalledLines,
  type Regression,
  type Rejection,
  type Review,
  type ReviewDetail,
  type ReviewPage,
  type ReviewSummary,
  type SkillDiff,
  type TimelineItem,
} from '#libs/shared/contracts';
import { oneLine } from '#libs/shared/kernel';
import { indent } from '../terminal/measure.js';
import type { Style } from '../terminal/style.js';
import { alertLines } from './alerts.js';
import { timelineLines } from './comments.js';
import { commitsSection } from './commits.js';
import { diffLines } from './diff.js';
import { evalRegressionLines, reviewEvalsSection } from './eval-results.js';
import { auditLines, capabilityLines, unaskedLines } from './findings.js';
import { gateLines, holdLines } from './holds.js';
import { regressionLines } from './regressions.js';
import { askingLines } from './rollouts.js';
import { commandLine, count, inScope, narrowScope, shortTime } from './words.js';

/** Why a version is held. Findings speak for themselves. */
export function heldLines(
  {
    audit,
    heldFor,
    newCapabilities,
    gate,
  }: { audit: Audit; gate?: Reach; heldFor?: HoldReason[]; newCapabilities?: Capabilities | null },
  style: Style,
): string[] {
  const unasked = heldFor?.includes('runs_unasked') ? unaskedLines(newCapabilities, style) : [];
  return indent([
    ...holdLines(heldFor),
    ...gateLines(gate, style),
    ...unasked,
    ...auditLines(audit, style, { withIds: true }),
  ]);
}

export function rejectionLines(rejections: Rejection[], style: Style): string[] {
  return rejections.map(({ key, scope, version, rejectedAt, reason }) =>
    style.yellow(
      `These same files were rejected on ${shortTime(rejectedAt)}, as ${key} v${version}${inScope(scope)}` +
        (reason ? `: ${oneLine(reason)}` : '.'),
    ),
  );
}

/** Who does not get a version though it is approved. */
export function leftOutLines({ stateIfApproved, shadowedIn }: ReviewSummary): string[] {
  if (stateIfApproved !== 'active')
    return [`The skill is ${stateIfApproved}, so no agent gets this version until that changes.`];
  return shadowedIn.length > 0
    ? [`Agents in ${shadowedIn.join(', ')} do not get it: there, the skill is overridden or switched off.`]
    : [];
}

function recalledLines({ recalled, introduced, keptCount, kept, stillMissing }: RecalledLines, style: Style) {
  const name = recalled
    ? `${recalled.key} v${recalled.version}${inScope(recalled.scope)}`
    : 'A version in another scope';
  const quoted = (lines: KeptLine[]) =>
    indent(lines.map(({ path, line, text }) => `${style.dim(`${oneLine(path)}:${line}`)}  ${text}`));
  return [
    `${name} was recalled${recalled ? `: ${oneLine(recalled.reason)}` : '.'}`,
    introduced === null
      ? 'Its files are purged, so they cannot be compared.'
      : `Of the ${count(introduced, 'line')} that it brought in, this version keeps ${keptCount}.`,
    ...quoted(kept),
    ...(stillMissing.length > 0 ? ['It dropped these lines, and this version lacks them too.'] : []),
    ...quoted(stillMissing),
  ];
}

const mayDecide = ({ allowed }: Pick<Review, 'allowed'>) => allowed.includes('approve');

/** Only what is safe to paste into a shell is offered. */
function trustLines({ gate, audit }: Pick<Review, 'gate' | 'audit'>, style: Style): string[] {
  const offer = (words: string, entries: string[]) => {
    const plain = [...new Set(entries)].filter((entry) => /^\w[\w.:/~+@-]*$/.test(entry));
    const command = style.cyan(`skillhive trust ${words} ${plain.join(' ')}`);
    return plain.length > 0 ? [`An owner can trust it for all skills: ${command}`] : [];
  };
  return [
    ...offer('domain', gate?.domains.map(({ domain }) => domain) ?? []),
    ...offer(
      'installer',
      audit.findings.flatMap(({ installer }) => installer ?? []),
    ),
  ];
}

function heldList(items: Review[], style: Style): string[] {
  const [only, another] = new Set(items.map(({ scope }) => scope));
  const command = (words: string) => style.cyan(commandLine(words, another ? undefined : only));
  return [
    ...items.flatMap((review) => {
      const { key, version, scope, operation, trust, servedVersion, skillState } = review;
      const isOff = skillState === 'disabled' || skillState === 'archived';
      const facts = [
        operation,
        trust,
        review.owner && `owned by ${review.owner.team}`,
        servedVersion !== null && `agents keep v${servedVersion}`,
        isOff && `the skill is ${skillState}`,
      ];
      const title = `${style.bold(key)} v${version}${inScope(scope)}`;
      return [
        `${title} ${style.dim(`(${facts.filter(Boolean).join(', ')})`)}`,
        ...heldLines(review, style),
        ...indent(rejectionLines(review.rejections, style)),
        '',
      ];
    }),
    `${style.bold(count(items.length, 'held version'))}.`,
    ...style.section('Next', [
      `See one with its diff:  ${command('skill review <key>')}`,
      ...(items.some(mayDecide)
        ? [
            `Serve it:               ${command('skill approve <key>')} (or --all)`,
            `Discard it:             ${command('skill reject <key>')}`,
          ]
        : []),
    ]),
  ];
}

export function queueView(page: ReviewPage, style: Style): string[] {
  const { items, regressions, evalRegressions, alerts, rollouts } = page;
  const blocks = [
    ...alerts.map((alert) => alertLines(alert, style)),
    ...regressions.map((regression) => regressionLines(regression, style)),
    ...evalRegressions.map((regression) => evalRegressionLines(regression, style)),
    ...rollouts.map((rollout) => askingLines(rollout, style)),
  ];
  if (items.length > 0) blocks.push(heldList(items, style));
  return blocks.length > 0
    ? blocks.flatMap((lines) => ['', ...lines]).slice(1)
    : ['Nothing waits for review.'];
}

export function regressionView(
  { diff, ...regression }: Regression & { diff: SkillDiff | null },
  style: Style,
): string[] {
  return [...(diff ? [...diffLines(diff, style), ''] : []), ...regressionLines(regression, style)];
}

export function requestView(
  { diff, comments, ...review }: Review & ReviewDetail & { diff: SkillDiff; comments: TimelineItem[] },
  style: Style,
): string[] {
  const decide = (verb: string) =>
    commandLine(`skill ${verb} ${review.key} --digest ${review.digest}`, review.scope);
  return [
    ...style.fields([
      ['Key', style.bold(review.key)],
      ['Scope', narrowScope(review.scope)],
      ['Owner', review.owner?.team ?? null],
      ['Version', `${review.version} (${review.operation})`],
      [
        'Served',
        review.servedVersion === null
          ? 'nothing'
          : `version ${review.servedVersion}${review.servedScope === review.scope ? '' : " of the org's skill"}`,
      ],
      ['Source', `${review.source} (${review.trust})`],
      ['Submitted', `${shortTime(review.submittedAt)} by ${review.submittedBy}`],
      ['Meanwhile', review.servedToWriter ? 'served only to the agent that wrote it' : null],
      ['Digest', review.digest],
    ]),
    ...commitsSection(review.lastCommit, style),
    '',
    ...diffLines(diff, style),
    ...style.section('New since the served version', capabilityLines(review.newCapabilities, style)),
    '',
    // Last, so that a long diff does not scroll them away.
    style.bold('Findings'),
    ...heldLines({ ...review, newCapabilities: null }, style),
    ...style.section(
      'What it keeps of a recalled version',
      review.recalled.flatMap((each) => recalledLines(each, style)),
    ),
    ...reviewEvalsSection(review.evals, style),
    ...style.section('Comments', timelineLines(comments, style)),
    ...style.section('Before you decide', [
      ...rejectionLines(review.rejections, style),
      ...leftOutLines(review),
      ...review.nearCopies.map(describeNearCopy),
    ]),
    ...style.section(
      'Next',
      mayDecide(review)
        ? [
            review.evals.required && review.evals.shortfall && review.kind === 'held'
              ? `Its evals must pass first. Without that, only an owner serves it: ${style.cyan(`${decide('approve')} --override-evals --reason <why>`)}`
              : style.cyan(decide('approve')),
            style.cyan(decide('reject')),
            ...trustLines(review, style),
            style.cyan(
              commandLine(
                `skill request-changes ${review.key} --version ${review.version} <text>`,
                review.scope,
              ),
            ),
          ]
        : [
            `A reviewer ${review.owner ? `of the team ${review.owner.team}` : 'of the whole org'} decides on it.`,
          ],
    ),
  ];
}
