import {
  describeTokens,
  type ErasureReceipt,
  type MemoryDocument,
  type MemoryPage,
  type SearchMemoryResult,
  type Topic,
} from '#libs/shared/contracts';
import { oneLine, truncate } from '#libs/shared/kernel';
import { indent } from '../terminal/measure.js';
import type { Style } from '../terminal/style.js';
import { count, linesOf, shortTime } from './words.js';

const EXCERPT_CHARACTERS = 300;
const WITHHELD = '(no text was kept: it held a secret)';

const excerpt = (text: string) => truncate(oneLine(text), EXCERPT_CHARACTERS);

export function hitLines({ items, unindexed }: SearchMemoryResult, style: Style): string[] {
  const hits = items.flatMap((hit) => [
    '',
    `${style.bold(hit.doc_id)}  ${style.dim(`${shortTime(new Date(hit.started_at_ms).toISOString())}  ${hit.agent_id}`)}`,
    ...indent([
      ...style.prose(`Q: ${excerpt(hit.prompt_summary)}`),
      ...style.prose(`A: ${excerpt(hit.answer_summary)}`),
    ]),
  ]);
  return [
    ...(hits.length > 0 ? hits.slice(1) : ['No memory matches.']),
    ...(unindexed > 0 ? ['', `Not indexed yet: the newest ${count(unindexed, 'run')}.`] : []),
  ];
}

export function documentTable({ items, nextCursor }: MemoryPage, style: Style): string[] {
  const rows = style.tableOr('No documents.', items, [
    { title: 'id', cell: ({ docId }) => docId },
    { title: 'started', cell: ({ startedAt }) => shortTime(startedAt) },
    { title: 'agent', cell: ({ agentId }) => agentId, cut: 'end' },
    { title: 'project', cell: ({ project }) => project, cut: 'end' },
    { title: 'shared', cell: ({ provenance }) => (provenance === 'shared' ? 'yes' : '') },
    {
      title: 'about',
      cell: (item) => (item.heldSecret ? WITHHELD : excerpt(item.promptSummary)),
      cut: 'end',
    },
  ]);
  return nextCursor ? [...rows, style.dim('There are older ones. Raise --limit, or filter.')] : rows;
}

export function documentLines(document: MemoryDocument, style: Style): string[] {
  const isRun = document.kind === 'run';
  return [
    ...style.fields([
      ['Document', document.docId],
      ['Run', document.runId],
      ['Agent', document.agentId],
      ['Session', document.sessionKey],
      ['Workspace', document.workspaceKey],
      ['Project', document.project],
      ['Provenance', document.provenance],
      ['Started', shortTime(document.startedAt)],
      ['Model', [document.provider, document.model].filter(Boolean).join(' ')],
      ['Outcome', isRun ? document.outcome : null],
      ['Basis', document.basis],
      ['Tools', document.toolsUsed.join(', ')],
      ['Tokens', document.tokens && describeTokens(document.tokens)],
    ]),
    ...style.section(
      isRun ? 'Prompt' : 'About',
      document.heldSecret ? [WITHHELD] : linesOf(document.promptSummary),
    ),
    ...style.section(isRun ? 'Answer' : 'Summary', linesOf(document.answerSummary)),
  ];
}

export const topicLines = ({ content }: Topic): string[] => linesOf(content);

export function erasureLines(
  { runs, notes, drafts, publishedSkills, memberId, person }: ErasureReceipt & { person: string | undefined },
  style: Style,
): string[] {
  const summary =
    runs + notes + drafts > 0
      ? `Erased the text of ${count(runs, 'run')}, ${count(notes, 'note')} and ${count(drafts, 'draft')}.`
      : 'No run, note or draft has that name. Names are matched exactly.';
  return [
    ...(memberId ? [`Erased the name, address and comments of the member ${memberId}.`] : []),
    ...(person?.includes('@')
      ? ['Erased that address from any commits that it wrote, handles and follows.']
      : []),
    summary,
    ...style.section('These published skills came from their runs, and stay', publishedSkills),
  ];
}
