import type { ExactVersion, HoldReason } from '#libs/shared/contracts';
import type { Hold, Revision } from './events.js';

/** A person must look at a version held for one of these: no audit, waiver or earlier approval stands in. */
const NEED_A_PERSON: readonly HoldReason[] = [
  'agent_write',
  'after_recall',
  'rejected',
  'confidential',
  'runs_unasked',
  'new_domain',
  'new_hook',
  'wider_tools',
  'proposal',
  'weaker_evals',
];

export const isHeldFor = ({ hold }: Revision, reason: Hold['reasons'][number]): boolean =>
  !!hold?.reasons.includes(reason);

export const needsPerson = ({ hold }: Revision): boolean =>
  !!hold?.reasons.some((reason) => NEED_A_PERSON.includes(reason));

/** A version that a rescan has flagged waits for its warnings alone, whatever once held it. */
export function holdReasonsOf({ verdict, hold }: Revision, isFlagged = false): HoldReason[] {
  if (isFlagged) return ['warnings'];
  const reasons: HoldReason[] = [
    ...(verdict === 'warn' ? ['warnings' as const] : []),
    ...(hold?.reasons ?? []),
  ];
  return reasons.length > 0 ? reasons : ['policy'];
}

/** The key or member that is served this held version meanwhile, unless the policy now holds every version. */
export function servedEarlyTo({ verdict, hold }: Revision): string | undefined {
  const isClean =
    verdict === 'pass' && hold?.reasons.every((why) => why === 'agent_write' || why === 'policy');
  return isClean ? hold?.writer : undefined;
}

export function heldAfterRecall(revision: Revision, recalled: readonly ExactVersion[]): Revision {
  const { hold } = revision;
  const known = hold?.recalled ?? [];
  const added = recalled.filter(({ digest }) => !known.some((other) => other.digest === digest));
  if (added.length === 0) return revision;
  const reasons = [...new Set([...(hold?.reasons ?? []), 'after_recall' as const])];
  return { ...revision, hold: { ...hold, reasons, recalled: [...known, ...added] } };
}
