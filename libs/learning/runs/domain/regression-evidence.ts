import { evidenceOfFall, logBeta, type Sample } from '#libs/formats/statistics';
import { pooled, rateOf, type Tally } from '#libs/shared/kernel';

const { exp, log, max, min } = Math;

/** By Ville's inequality, a version that is no worse ever reaches this with a chance of at most 1 in 20. */
const ENOUGH_EVIDENCE = 20;
/** With enough runs any fall is certain, but a smaller one is not worth a reviewer's time. */
const LEAST_FALL = 0.05;
/** Fewer people say too little about how people differ. */
const PEOPLE_OF_A_BASELINE = 10;
/** With fewer runs of either version, the others can neither confirm nor contradict one reporter. */
const RUNS_TO_CONFIRM = 10;
/** Keeps the figure finite, for JSON. */
const MAX_E_VALUE = 1e100;

/** A beta distribution over a success rate, as the runs that it stands for: Beta(successes + 1, failures + 1). */
type Prior = Tally;
/** Any priors keep the test valid. These make it quickest where a skill that mostly worked becomes middling. */
const PRIOR_BEFORE: Prior = { successes: 2, rated: 2 };
const PRIOR_AFTER: Prior = { successes: 1, rated: 2 };

/** The likelihood of the runs, averaged over the prior. */
const logMixture = (runs: Tally, prior: Prior) => logBeta(pooled(runs, prior)) - logBeta(prior);

/** The likelihood of the runs at the one rate that fits them best. */
function logBestFit({ successes, rated }: Tally): number {
  const term = (count: number) => (count === 0 ? 0 : count * log(count / rated));
  return term(successes) + term(rated - successes);
}

/**
 * The evidence that the rate fell: a mixture likelihood over the best fit in which it did not. Whatever
 * the true rates are, if they did not fall this is at most a martingale that starts at 1. So it may be
 * looked at after every run, with the two versions' runs coming in any order.
 */
export function eValueOfFall(before: Tally, after: Tally): number {
  const withoutFall =
    rateOf(after) < rateOf(before)
      ? logBestFit(pooled(before, after))
      : logBestFit(before) + logBestFit(after);
  const withFall = logMixture(before, PRIOR_BEFORE) + logMixture(after, PRIOR_AFTER);
  return min(exp(withFall - withoutFall), MAX_E_VALUE);
}

export const isClearlyWorse = (before: Tally, after: Tally): boolean =>
  rateOf(before) - rateOf(after) >= LEAST_FALL && eValueOfFall(before, after) >= ENOUGH_EVIDENCE;

type Change = Record<'before' | 'after', Tally>;

/** One subject's rated runs with each version. */
export interface Reporter extends Change {
  subject: string;
}

/** The totals were read a moment before the reporters' own, so they may be behind. */
const less = (all: Tally, part: Tally): Tally => ({
  successes: max(0, all.successes - part.successes),
  rated: max(0, all.rated - part.rated),
});

function byPeople(reporters: Reporter[]): number | undefined {
  const found = evidenceOfFall(
    reporters.flatMap(({ subject, before, after }): Sample[] => [
      { subject, arm: 'stable', runs: before.rated, ...before },
      { subject, arm: 'candidate', runs: after.rated, ...after },
    ]),
  );
  return found && found.fall >= LEAST_FALL && found.eValue >= ENOUGH_EVIDENCE
    ? min(found.eValue, MAX_E_VALUE)
    : undefined;
}

/** No reporter decides for the others: they must see a fall too, or else that one is compared with itself. */
function byRuns(all: Change, reporters: Reporter[]): number | undefined {
  if (!isClearlyWorse(all.before, all.after)) return undefined;
  // Runs from before subjects were kept may be anyone's.
  const unattributed = reporters.map(({ before }) => before).reduce(less, all.before);
  const isConfirmed = (own: Reporter) => {
    const [before, after] = [less(all.before, own.before), less(all.after, own.after)];
    const isMinor = 2 * own.after.rated < all.after.rated;
    return min(before.rated, after.rated) >= RUNS_TO_CONFIRM
      ? rateOf(before) - rateOf(after) >= LEAST_FALL
      : isMinor || isClearlyWorse(pooled(own.before, unattributed), own.after);
  };
  return reporters.every(isConfirmed) ? eValueOfFall(all.before, all.after) : undefined;
}

/** The e-value, if the later version is clearly worse. The person is the unit wherever the baseline has enough. */
export function evidenceOfRegression(all: Change, reporters: Reporter[]): number | undefined {
  const people = reporters.filter(({ before }) => before.rated > 0).length;
  return people >= PEOPLE_OF_A_BASELINE ? byPeople(reporters) : byRuns(all, reporters);
}
