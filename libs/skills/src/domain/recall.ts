import { Refusal, type Decider } from '#libs/kernel';
import type { Address, SkillFact } from './events.js';
import { heldOf, type SkillHistory } from './history.js';
import { supersedeHeld } from './submission.js';

interface AboutDigest extends Address {
  digest: string;
  /** A blob. */
  reason: string;
}

/** The address is that of the version which the reviewer named. */
export type RecallEvent = AboutDigest & { type: 'DigestRecalled' | 'RecallLifted' };
export type RecallCommand = AboutDigest & { type: 'recall' | 'lift' };

/** Whether one digest is barred from the whole org. */
export const recallRules: Decider<boolean, RecallCommand, RecallEvent> = {
  initial: false,

  decide({ type, ...about }, isRecalled) {
    if (isRecalled === (type === 'recall')) return [];
    return [{ type: type === 'recall' ? 'DigestRecalled' : 'RecallLifted', ...about }];
  },

  evolve: (_isRecalled, { type }) => type === 'DigestRecalled',
};

export function recalled(): Refusal {
  return new Refusal(
    'recalled',
    'These exact files were recalled in this org. Change them, or ask a reviewer to lift the recall.',
  );
}

export interface Withdraw {
  type: 'withdraw';
  digest: string;
}

/** Ends every version with the digest that is served, held, or could be fallen back on. */
export function decideWithdraw({ digest }: Withdraw, history: SkillHistory): SkillFact[] {
  const unheld = heldOf(history)?.revision.digest === digest ? supersedeHeld(history) : [];
  const ended = history.versions
    .filter(
      ({ revision, status }) => revision.digest === digest && (status === 'approved' || status === 'pending'),
    )
    .map(({ revision }): SkillFact => ({ type: 'SkillRecalled', version: revision.version, digest }));
  return [...unheld, ...ended];
}
