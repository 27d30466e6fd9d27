import type { Regression, Review, ReviewPage, SkillDiff } from '#libs/contracts';
import type { Style } from '../terminal/style.js';
import { diffLines } from './diff.js';
import { auditLines, capabilityLines } from './findings.js';
import { regressionLines } from './regressions.js';
import { commandLine, count, fields, indent, inScope, narrowScope, section, shortTime } from './words.js';

export function heldLines(held: Pick<Review, 'audit'>, style: Style): string[] {
  const lines = auditLines(held.audit, style, { withIds: true });
  const byPolicy = style.dim("No findings: the org's policy holds every version.");
  return indent(held.audit.findings.length > 0 ? lines : [byPolicy, ...lines]);
}

function heldList(items: Review[], style: Style): string[] {
  return [
    ...items.flatMap((review) => {
      const { key, version, scope, operation, trust, servedVersion } = review;
      const facts = [operation, trust, servedVersion !== null && `agents keep v${servedVersion}`];
      const title = `${style.bold(key)} v${version}${inScope(scope)}`;
      return [
        `${title} ${style.dim(`(${facts.filter(Boolean).join(', ')})`)}`,
        ...heldLines(review, style),
        '',
      ];
    }),
    `${style.bold(count(items.length, 'held version'))}.`,
    ...section(
      'Next',
      [
        `See one with its diff:  ${style.cyan(commandLine('skill review <key>'))}`,
        `Serve it:               ${style.cyan(commandLine('skill approve <key>'))} (or --all)`,
        `Discard it:             ${style.cyan(commandLine('skill reject <key>'))}`,
      ],
      style,
    ),
  ];
}

export function queueView({ items, regressions }: ReviewPage, style: Style): string[] {
  const blocks = regressions.map((regression) => regressionLines(regression, style));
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

export function requestView({ diff, ...review }: Review & { diff: SkillDiff }, style: Style): string[] {
  const decide = (verb: string) =>
    commandLine(`skill ${verb} ${review.key} --digest ${review.digest}`, review.scope);
  return [
    ...fields(
      [
        ['Key', style.bold(review.key)],
        ['Scope', narrowScope(review.scope)],
        ['Version', `${review.version} (${review.operation})`],
        [
          'Served',
          review.servedVersion === null
            ? 'nothing yet'
            : `version ${review.servedVersion}${review.servedScope === review.scope ? '' : " of the org's skill"}`,
        ],
        ['Source', `${review.source} (${review.trust})`],
        ['Submitted', `${shortTime(review.submittedAt)} by ${review.submittedBy}`],
        ['Digest', review.digest],
      ],
      style,
    ),
    '',
    ...diffLines(diff, style),
    ...section('New since the served version', capabilityLines(review.newCapabilities, style), style),
    '',
    // Last, so that a long diff does not scroll them away.
    style.bold('Findings'),
    ...heldLines(review, style),
    ...section('Next', [style.cyan(decide('approve')), style.cyan(decide('reject'))], style),
  ];
}
