import { scopeQueryOf } from '#libs/shared/client';
import type { DraftDetail, InstallReceipt, SkipReason, SynthesisReport } from '#libs/shared/contracts';
import { groupBy, oneLine } from '#libs/shared/kernel';
import { indent } from '../terminal/measure.js';
import type { Style } from '../terminal/style.js';
import { auditLines } from './findings.js';
import { approvalOf, holdLines } from './holds.js';
import { commandLine, count, inScope, narrowScope, shortDigest, shortTime, toned } from './words.js';

const WHY: Record<SkipReason, string> = {
  outcome: 'it did not succeed',
  private: 'it is not shared',
  secret: 'it held a secret',
  too_short: 'its prompt or answer is too short',
  negative_claim: 'it says that something cannot be done',
  family: 'it is chat, or no known kind of task',
  duplicate: 'a newer run has the same prompt',
  already_exists: 'its task has a draft or a skill',
  blocked_by_audit: 'the audit blocked its draft',
  error: "drafting failed; see the server's log",
};

export function reportView({ created, skipped, reinforced }: SynthesisReport, style: Style): string[] {
  if (created.length + skipped.length === 0)
    return ['That agent has no stored runs. Name another with --agent.'];
  const pairs = (runs: typeof created) =>
    runs.map(({ key, scope, runId }) => `${style.cyan(key)}${inScope(scope)}  from ${oneLine(runId)}`);
  const joined = new Set(reinforced.map(({ runId }) => runId));
  const left = skipped.filter(({ runId }) => !joined.has(runId));
  const additions = [...groupBy(reinforced, ({ key, scope }) => style.cyan(key) + inScope(scope))].map(
    ([draft, runs]) => `${draft}  ${count(runs.length, 'more run')}`,
  );
  const reasons = style.table(left, [
    { title: 'run', cell: ({ runId }) => runId, cut: 'end' },
    { title: 'reason', cell: ({ reason }) => reason },
    { title: 'meaning', cell: ({ reason }) => WHY[reason], cut: 'end' },
  ]);
  return [
    `Made ${count(created.length, 'draft')}, ${joined.size > 0 ? `added ${count(joined.size, 'run')} to drafts, ` : ''}and skipped ${count(left.length, 'run')}.`,
    ...style.section('Drafted', pairs(created)),
    ...style.section('More evidence', additions),
    ...style.section('Skipped', reasons),
    ...(created[0]
      ? [
          '',
          `Read one: ${commandLine(`skill draft review ${created[0].key}`, scopeQueryOf(created[0].scope))}`,
        ]
      : []),
  ];
}

function scopeNote({ scope, sourceScope }: DraftDetail): string | null {
  if (!sourceScope) return "its run is gone, so its text may be any project's; publishing needs --to";
  return narrowScope(sourceScope)
    ? `its text comes from ${scope} and stays there, unless you publish with --to`
    : null;
}

export function draftView(draft: DraftDetail, style: Style): string[] {
  const { key, scope, evidence, audit, files, people, edits } = draft;
  const facts = style.fields([
    ['Source', draft.sourceDocId],
    ['Scope', scopeNote(draft)],
    ['Incomplete', draft.incomplete ? 'its text was cut off; complete it before you publish' : null],
    ['Evidence', evidence.length > 1 ? `${evidence.length} runs asked for this task` : null],
    ['People', people > 1 ? `${people} needed it` : null],
    [
      'Edits',
      edits && `${edits.key} v${edits.version}${inScope(edits.scope)}; publishing makes its next version`,
    ],
    [
      'Refuted',
      evidence.some(({ refuted }) => refuted) ? 'a run that its text came from proved no success' : null,
    ],
    ['Rewritten by', draft.rewrittenBy],
    ['Created', shortTime(draft.createdAt)],
    ['Expires', shortTime(draft.expiresAt)],
    ['Digest', shortDigest(draft.bundleHash)],
    ['Audit', toned(audit.verdict, style) + (draft.approvalRequired ? '; publishing needs an approval' : '')],
    ['Files', files.length > 1 ? files.map(({ path }) => path).join(', ') : null],
  ]);
  const alike = draft.resembles.map(
    (other) =>
      `${style.cyan(other.key)}${inScope(other.scope)}  ${other.kind}, ${Math.round(other.similarity * 100)}%`,
  );
  return [
    style.bold(key) + inScope(scope),
    ...indent(facts),
    ...style.section('Findings', auditLines(audit, style)),
    ...style.section('Resembles', alike),
    '',
    ...draft.content.trimEnd().split('\n'),
  ];
}

export function publishedView(receipt: InstallReceipt, style: Style): string[] {
  const { key, scope, version, state, audit, heldFor } = receipt;
  const named = `${style.bold(key)} v${version}${inScope(scope)}`;
  if (state !== 'pending') return [`Published ${named}${state === 'active' ? '' : `, but it is ${state}`}.`];
  return [
    `${named} is ${style.yellow('held')}, and the draft stays until it is approved.`,
    ...indent([...holdLines(heldFor), ...auditLines(audit, style)]),
    `Approve it: ${commandLine(approvalOf(receipt), scope)}`,
  ];
}
