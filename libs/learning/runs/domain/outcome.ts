import type { Basis, Outcome, Run } from '#libs/shared/contracts';

const ABORTED = /abort|user_requested|cancelled|watchdog|idle_timeout/i;
/** What providers and their clients call their own faults. Such a run says nothing of a skill or a model. */
const PROVIDER_FAULT =
  /\bAPI Error\b|\b(?:rate_limit|overloaded_error|api_error|authentication_(?:error|failed)|billing_error|insufficient_quota)/;

export function outcomeOf({ outcome, ok, answer, error }: Run): Outcome {
  if (outcome) return outcome;
  if (ok === undefined) return 'unknown';
  if (ok) return answer?.trim() ? 'success' : 'partial';
  if (PROVIDER_FAULT.test(error ?? '')) return 'unknown';
  return ABORTED.test(error ?? '') ? 'aborted' : 'failure';
}

/** An outcome with its evidence, as it is stored. */
export interface Rating {
  outcome: Outcome;
  basis: Basis | null;
  /** Epoch milliseconds. Only a person's word has a time, as only that can replace its like. */
  ratedAt: number | null;
}

/** An outcome that names no basis is the agent's own report. */
export const basisOf = (outcome: Outcome, basis?: Basis | null): Basis | null =>
  outcome === 'unknown' ? null : (basis ?? 'agent');

export function ratingOf(outcome: Outcome, given: Basis | undefined, at: number): Rating {
  const basis = basisOf(outcome, given);
  return { outcome, basis, ratedAt: basis === 'person' ? at : null };
}
