import {
  INBOX_REASON_TEXT,
  placeOf,
  threadsOf,
  type Comment,
  type CommentReceipt,
  type DecidedVersion,
  type InboxItem,
  type InboxPage,
  type Timeline,
  type TimelineItem,
  type VersionEvent,
} from '#libs/shared/contracts';
import { oneLine } from '#libs/shared/kernel';
import { indent } from '../terminal/measure.js';
import type { Style } from '../terminal/style.js';
import { commandLine, inScope, linesOf, narrowScope, shortTime, toned } from './words.js';

/** The bar keeps a comment's own lines from passing for an approval. */
const quoted = (text: string | null, style: Style) =>
  linesOf(text).map((line) => `${style.dim('│')} ${line}`);

function commentLines(comment: Comment, style: Style): string[] {
  const { id, version, actorName, at, body, replyTo, requestsChanges } = comment;
  const verb = requestsChanges ? style.yellow('requested changes to') : 'commented on';
  const place = placeOf(comment);
  const did =
    replyTo && !requestsChanges ? 'replied' : `${verb} v${version}${place && `, ${oneLine(place)}`}`;
  return [
    `${style.cyan(`#${id}`)} ${style.bold(oneLine(actorName))} ${did} ${style.dim(shortTime(at))}`,
    ...(body === null ? [style.dim('(erased)')] : quoted(body, style)),
  ];
}

function eventLines({ kind, actorName, at, reason }: VersionEvent, name: string, style: Style): string[] {
  return [
    `${style.bold(oneLine(actorName))} ${toned(kind, style)} ${name} ${style.dim(shortTime(at))}`,
    ...quoted(reason, style),
  ];
}

export function timelineLines(items: TimelineItem[], style: Style): string[] {
  return threadsOf(items).flatMap(({ first, replies }) => [
    ...(first.kind === 'comment'
      ? commentLines(first, style)
      : eventLines(first, `v${first.version}`, style)),
    ...indent(replies.flatMap((reply) => commentLines(reply, style))),
  ]);
}

export function timelineView({ items, changesRequested }: Timeline, style: Style): string[] {
  const waits = changesRequested && `Version ${changesRequested.version} waits for its author's answer.`;
  return [...timelineLines(items, style), ...(waits ? ['', style.yellow(waits)] : [])];
}

export function postedView(
  { id, key, scope, version, requestsChanges }: CommentReceipt,
  style: Style,
): string[] {
  const name = `${style.bold(key)} v${version}${inScope(scope)}`;
  return [
    requestsChanges
      ? `Requested changes to ${name}, in comment #${id}. It now waits for its author.`
      : `Added comment #${id} to ${name}.`,
  ];
}

const statusOf = ({ reason, changesRequested, heldFor }: InboxItem) =>
  reason
    ? INBOX_REASON_TEXT[reason]
    : `waits for ${changesRequested ? 'its author' : heldFor.includes('evals') ? 'passing evals' : 'a reviewer'}`;

export function inboxView(
  { items, decisions }: InboxPage & { decisions: DecidedVersion[] },
  style: Style,
): string[] {
  const hint = (isWanted: (item: InboxItem) => boolean, label: string, verb: string) => {
    const item = items.find(isWanted);
    return item ? [`${label}  ${style.cyan(commandLine(`skill ${verb} ${item.key}`, item.scope))}`] : [];
  };
  return [
    ...style.tableOr('Nothing waits for you.', items, [
      { title: 'key', cell: ({ key }) => key },
      { title: 'version', cell: ({ version }) => version, align: 'right' },
      { title: 'scope', cell: ({ scope }) => narrowScope(scope) },
      { title: 'team', cell: ({ team }) => team },
      { title: 'status', cell: statusOf, paint: ({ reason }) => (reason ? style.yellow : style.dim) },
      { title: 'comments', cell: ({ comments }) => comments || null, align: 'right' },
      { title: 'submitted', cell: ({ submitted }) => shortTime(submitted.at) },
      { title: 'by', cell: ({ authorNames }) => authorNames.join(', '), cut: 'end' },
    ]),
    ...style.section(
      'Decided lately',
      decisions.flatMap((each) =>
        eventLines(each, `${each.key} v${each.version}${inScope(each.scope)}`, style),
      ),
    ),
    ...style.section('Next', [
      ...hint(({ reason }) => reason === 'review' || reason === 'evals', 'Review one:   ', 'review'),
      ...hint(
        ({ reason }) => reason === 'changes_requested' || reason === 'commented',
        'Read comments:',
        'comments',
      ),
    ]),
  ];
}
