import type { InboxReason } from '#libs/shared/contracts';
import type { Discussion } from './conversation.js';

export interface Standpoint {
  isAuthor: boolean;
  /** The version's review falls to the caller, and not merely could be done by them. */
  isReviewer: boolean;
  /** Who can bring the pass without which it cannot be approved. Undefined if it lacks none. */
  evalsFrom?: 'author' | 'others' | undefined;
}

/** Why a version that needs a decision waits for this caller; null if it waits for someone else. */
export function reasonFor(
  { isAuthor, isReviewer, evalsFrom }: Standpoint,
  discussion?: Discussion,
): InboxReason | null {
  if (discussion?.changesRequested) return isAuthor ? 'changes_requested' : null;
  if (isAuthor && discussion && !discussion.last.byAuthor) return 'commented';
  if (evalsFrom) return isAuthor || (isReviewer && evalsFrom === 'others') ? 'evals' : null;
  return isReviewer ? 'review' : null;
}
