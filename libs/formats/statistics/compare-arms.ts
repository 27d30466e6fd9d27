import {
  MIN_PEOPLE_IN_ARM,
  percentOf,
  type ArmComparison,
  type ArmFigures,
  type ArmWarning,
  type Difference,
} from '#libs/shared/contracts';
import { eValueOf, reachOf, type Spread } from './confidence-sequence.js';
import { estimateEffect, type Effect, type Measure } from './effect.js';
import { logBeta } from './log-beta.js';
import { addSums, EARLIER, peopleOf, type Arm, type Person, type Sample, type Total } from './samples.js';

const { abs, expm1, log, log1p, max, min } = Math;

/** The chance that one end of an interval is ever wrong. */
const ALPHA = 0.05;
/** The same for a warning, which should be rare enough to be believed. */
const WARNING_ALPHA = 0.001;
/** The differences that the intervals are tuned for: 10 points of a rate, and 30% of tokens or time. */
const RATE_SCALE = 0.1;
const COST_SCALE = 0.3;
/** A smaller gap in unknown outcomes cannot hide much. */
const LEAST_UNKNOWN_GAP = 0.05;

const success: Measure = ({ successes, rated }) => ({ value: successes / rated, runs: rated });
const unknown: Measure = ({ rated, runs }) => ({ value: 1 - rated / runs, runs });
const meanOf = ({ sum, runs }: Total = { sum: 0, runs: 0 }) => ({ value: sum / runs, runs });
const tokens: Measure = (sums) => meanOf(sums.tokens);
const duration: Measure = (sums) => meanOf(sums.durationMs);

/** Adding 0 turns -0 into 0. */
const rounded = (value: number, digits = 4) => Number(value.toFixed(digits)) + 0;

function figuresOf(people: Person[], arm: Arm): ArmFigures {
  const members = people
    .map((person) => person.filter((one) => one.arm === arm && one.period !== EARLIER && one.runs > 0))
    .filter((samples) => samples.length > 0)
    .map((samples) => samples.reduce(addSums));
  const average = (measure: Measure, digits?: number) => {
    const means = members.map(measure).filter(({ runs }) => runs > 0);
    const sum = means.reduce((total, { value }) => total + value, 0);
    return means.length < MIN_PEOPLE_IN_ARM ? null : rounded(sum / means.length, digits);
  };
  return {
    people: members.length,
    runs: members.reduce((total, { runs }) => total + runs, 0),
    rated: members.reduce((total, { rated }) => total + rated, 0),
    successRate: average(success),
    unknownShare: average(unknown),
    tokens: average(tokens, 0),
    durationMs: average(duration, 0),
  };
}

/** People who happen to agree must not make a rate surer than independent runs would. */
function spreadOfRate({ variance, unitVariance, degreesOfFreedom, people, mean }: Effect): Spread {
  const count = people.stable + people.candidate;
  const rate = (mean * count + 1) / (count + 2);
  return { variance: max(variance, unitVariance * rate * (1 - rate)), degreesOfFreedom, scale: RATE_SCALE };
}

function differenceOf(effect: Effect): Difference {
  const spread = spreadOfRate(effect);
  // A small arm may not yet have met anyone for whom its version fails, so allow for one such person.
  const unmet = (0.5 / effect.people.candidate) ** 2;
  const within = (value: number) => rounded(min(1, max(-1, value)));
  return {
    estimate: within(effect.estimate),
    low: within(effect.estimate - reachOf({ ...spread, variance: spread.variance + unmet }, ALPHA)),
    high: within(effect.estimate + reachOf(spread, ALPHA)),
  };
}

/** On the scale of logarithms, so that one enormous run decides nothing. */
function changeOf(people: Person[], measure: Measure): Difference | null {
  const effect = estimateEffect(people, (sums) => {
    const { value, runs } = measure(sums);
    return { value: log1p(value), runs };
  });
  if (!effect) return null;
  const reach = reachOf({ ...effect, scale: COST_SCALE }, ALPHA);
  // Keeps the figure finite, for JSON.
  const change = (logRatio: number) => rounded(expm1(min(logRatio, log(1000))));
  const { estimate } = effect;
  return { estimate: change(estimate), low: change(estimate - reach), high: change(estimate + reach) };
}

/** Each person who turns up is a toss of a known coin, so this likelihood ratio is an exact e-process. */
function checkSizes(people: Person[], shares: readonly number[]): ArmWarning[] {
  const period = shares.length - 1;
  const share = shares.at(-1);
  if (share === undefined || share <= 0 || share >= 1) return [];
  const present = people.flatMap((person) => person.find((sample) => sample.period === period) ?? []);
  const candidates = present.filter(({ arm }) => arm === 'candidate').length;
  const asPlanned = candidates * log(share) + (present.length - candidates) * log1p(-share);
  if (logBeta({ successes: candidates, rated: present.length }) - asPlanned < -log(WARNING_ALPHA)) return [];
  const message =
    `The arms are the wrong size: of the ${present.length} people with runs, ${percentOf(candidates / present.length)} ` +
    `are in the arm that should have ${percentOf(share)}. One arm may not be getting its version, or not reporting its runs.`;
  return [{ code: 'sample_ratio_mismatch', message }];
}

function checkUnknowns(people: Person[]): ArmWarning[] {
  const hasAny = people.some((person) => person.some(({ rated, runs }) => rated < runs));
  const effect = hasAny && estimateEffect(people, unknown);
  if (!effect) return [];
  const gap = abs(effect.estimate);
  if (gap < max(LEAST_UNKNOWN_GAP, reachOf(spreadOfRate(effect), WARNING_ALPHA))) return [];
  const message =
    `The arms' shares of runs with an unknown outcome differ by ${Math.round(100 * min(gap, 1))} points, ` +
    'so their success rates may not be comparable. Failures may be going unrated.';
  return [{ code: 'unequal_unknowns', message }];
}

const TOO_FEW_PEOPLE: ArmWarning = {
  code: 'too_few_people',
  message: `There is too little traffic to compare the arms: each needs rated runs from at least ${MIN_PEOPLE_IN_ARM} people.`,
};

type Rates = Pick<ArmComparison, 'stable' | 'candidate' | 'difference'>;

function ratesOf(people: Person[]): Rates {
  const effect = estimateEffect(people, success);
  return {
    stable: figuresOf(people, 'stable'),
    candidate: figuresOf(people, 'candidate'),
    difference: effect ? differenceOf(effect) : null,
  };
}

/** The part of `compareArms` that a chart needs, for a third of the work. */
export const compareRates = (samples: Iterable<Sample>): Rates => ratesOf(peopleOf(samples));

/**
 * Compares two arms with the person as the unit. It may be called after every run.
 * `shares` has the candidate arm's planned share of people in each period so far, from 0 to 1. The arms' sizes
 * are checked in the last one, where a sample without runs counts its person as present.
 */
export function compareArms(samples: Iterable<Sample>, shares: readonly number[]): ArmComparison {
  const people = peopleOf(samples);
  const rates = ratesOf(people);
  return {
    ...rates,
    tokensChange: changeOf(people, tokens),
    durationChange: changeOf(people, duration),
    warnings: [
      ...(rates.difference ? [] : [TOO_FEW_PEOPLE]),
      ...checkSizes(people, shares),
      ...checkUnknowns(people),
    ],
  };
}

/** How far the candidate's success rate fell, with an e-value that reaches 20 as the interval falls below 0. */
export function evidenceOfFall(samples: Iterable<Sample>): { fall: number; eValue: number } | undefined {
  const effect = estimateEffect(peopleOf(samples), success);
  return (
    effect && { fall: -effect.estimate, eValue: eValueOf(spreadOfRate(effect), min(0, effect.estimate)) }
  );
}
