import { HOLD_REASON_TEXT, type HoldReason, type InstallReceipt } from '#libs/shared/contracts';

/** Why a version waits. Warnings are left out, as its findings are shown with it. */
export const holdLines = (reasons: readonly HoldReason[] = []): string[] =>
  reasons.filter((reason) => reason !== 'warnings').map((reason) => HOLD_REASON_TEXT[reason]);

/** The words of the command that approves it. After a recall, for a proposal and for evals, the review says how and by whom. */
export const approvalOf = ({ key, heldFor }: Pick<InstallReceipt, 'key' | 'heldFor'>): string =>
  `skill ${heldFor?.some((why) => ['after_recall', 'proposal', 'evals'].includes(why)) ? 'review' : 'approve'} ${key}`;
