import type { ExactVersion, Page, Receipt, SkillAddress, VersionAddress } from './common.js';
import type { HoldReason } from './holds.js';

export const MAX_COMMENT_LENGTH = 10_000;
export const MAX_COMMENTS_PER_VERSION = 500;
export const RECENT_DECISION_DAYS = 30;

/** Who did something, and when. */
export interface Authored {
  actor: string;
  actorName: string;
  at: string;
}

export interface Comment extends Authored {
  kind: 'comment';
  /** Counted from 1 for each skill. */
  id: number;
  version: number;
  /** Null once it is erased, as are `path` and `line`. */
  body: string | null;
  path: string | null;
  /** A line of that file in this version, counted from 1. */
  line: number | null;
  /** The first comment of the thread that this one answers. */
  replyTo: number | null;
  requestsChanges: boolean;
}

/** `submitted`: it was held. `released`: it needed no approval. `blocked`: by a rescan. `replaced`: by a newer upload, while it was held. */
export type VersionEventKind =
  'submitted' | 'released' | 'approved' | 'rejected' | 'replaced' | 'blocked' | 'recalled' | 'purged';

/** Something that happened to a version. */
export interface VersionEvent extends Authored {
  kind: VersionEventKind;
  version: number;
  reason: string | null;
}

export type TimelineItem = Comment | VersionEvent;

export interface Timeline extends Page<TimelineItem>, SkillAddress {
  /** The request for changes that the held version's author has yet to answer. */
  changesRequested: (Authored & { version: number }) | null;
  mayComment: boolean;
}

export interface CommentReceipt extends Comment, SkillAddress, Receipt {}

/** `review`: the caller may decide on it. `evals`: nobody can until it passes. The others concern a version that the caller wrote. */
export type InboxReason = 'review' | 'evals' | 'changes_requested' | 'commented';

export const INBOX_REASON_TEXT: Record<InboxReason, string> = {
  review: 'needs your review',
  evals: 'needs passing evals',
  changes_requested: 'changes requested',
  commented: 'has a comment for you',
};

export interface InboxItem extends ExactVersion {
  /** Null, with `all`, for a version that waits for someone else. */
  reason: InboxReason | null;
  /** The owning team. */
  team: string | null;
  heldFor: HoldReason[];
  submitted: Authored;
  /** The members who wrote a followed version's commits, or else whoever submitted it. */
  authorNames: string[];
  /** Set until the author has answered. */
  changesRequested: Authored | null;
  comments: number;
  lastComment: Authored | null;
}

export interface InboxPage extends Page<InboxItem> {
  /** Over all pages. */
  total: number;
}

export interface DecidedVersion extends VersionEvent, VersionAddress {}
export interface DecidedVersionPage extends Page<DecidedVersion> {}

/** Such as `SKILL.md:12`. Empty for a comment on the whole version. */
export const placeOf = ({ path, line }: Pick<Comment, 'path' | 'line'>): string =>
  (path ?? '') + (line ? `:${line}` : '');

export interface Thread<First extends TimelineItem = TimelineItem> {
  first: First;
  replies: Comment[];
}

/** Puts each reply under the comment that it answers. Whatever else is in the timeline stands alone. */
export function threadsOf(items: readonly TimelineItem[]): Thread[] {
  const threads: Thread[] = [];
  const byId = new Map<number | null, Thread>();
  for (const item of items) {
    if (item.kind === 'comment' && byId.has(item.replyTo)) {
      byId.get(item.replyTo)?.replies.push(item);
      continue;
    }
    const thread = { first: item, replies: [] };
    threads.push(thread);
    if (item.kind === 'comment') byId.set(item.id, thread);
  }
  return threads;
}
