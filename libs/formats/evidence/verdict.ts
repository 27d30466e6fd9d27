import { BASES, type Basis, type Outcome } from '#libs/shared/contracts';
import { lastChecks } from './checks/last-checks.js';
import { actsOf } from './checks/results.js';
import { readClosingWords } from './closing-words.js';
import type { Evidence } from './evidence.js';
import { readReply } from './replies/reply.js';

export interface Verdict {
  outcome: Outcome;
  /** Absent if the outcome is `unknown`. */
  basis?: Basis;
  /** When the person gave their word. */
  ratedAt?: string;
}

const UNKNOWN: Verdict = { outcome: 'unknown' };

const rankOf = ({ basis }: Partial<Verdict>) => (basis ? BASES.indexOf(basis) : BASES.length);

/** Whether one verdict revises another. Only a person may change their mind. */
export const outweighs = (later: Partial<Verdict>, earlier: Partial<Verdict>): boolean =>
  rankOf(later) < rankOf(earlier) ||
  (later.basis === 'person' && (later.ratedAt ?? '') > (earlier.ratedAt ?? ''));

/** How a turn went, by the weightiest evidence that is clear. */
export function verdictOn(evidence: Evidence): Verdict {
  const { rating, reported } = evidence;
  if (rating) return { outcome: rating.outcome, basis: 'person', ratedAt: new Date(rating.at).toISOString() };
  if (evidence.isFaulted && !reported) return UNKNOWN;

  const acts = actsOf(evidence);
  const closing = readClosingWords(evidence.answer);
  const checked = lastChecks(evidence, acts);
  const reply = readReply(evidence, acts, closing);
  const isReportedBad = reported === 'failure' || reported === 'partial';
  const looksBad = checked === 'failure' || closing.hasReservation || isReportedBad;

  if (reply === 'failure' || reply === 'partial') return { outcome: reply, basis: 'reply' };
  // After its report, only the agent's closing words were cut short.
  if (evidence.isInterrupted && !reported) return { outcome: 'aborted', basis: 'agent' };
  // People also thank an agent for trying.
  if (reply === 'success' || (reply === 'courtesy' && !looksBad))
    return { outcome: 'success', basis: 'reply' };
  if (checked === 'failure') return { outcome: checked, basis: 'check' };
  // A check passes also where the work was left undone.
  if (checked && !looksBad && reply !== 'doubt') return { outcome: checked, basis: 'check' };
  if (reported && reported !== 'unknown')
    return reported === 'success' && reply === 'doubt' ? UNKNOWN : { outcome: reported, basis: 'agent' };
  return closing.admitsFailure ? { outcome: 'failure', basis: 'agent' } : UNKNOWN;
}
