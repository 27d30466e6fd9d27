import type { RolloutMoment, RolloutPoint, RolloutState, RolloutStep } from '#libs/shared/contracts';
import { addSums, compareRates, type Sample } from '#libs/formats/statistics';
import { groupBy } from '#libs/shared/kernel';
import type { TimedSample } from './attribution.js';

const EVEN_POINTS = 32;

type Span = Pick<RolloutState, 'steps' | 'stepsBegan' | 'startedAt'>;

/** Evenly spread until the last run, and wherever a step began. The last is `end`. */
export function timesOf({ startedAt, stepsBegan }: Span, end: number, lastRun = end): number[] {
  const start = Date.parse(startedAt);
  const span = (lastRun < start ? end : Math.min(end, lastRun + 1)) - start;
  const even = Array.from({ length: EVEN_POINTS }, (_, index) => start + (span * (index + 1)) / EVEN_POINTS);
  const times = [...even.map(Math.round), ...stepsBegan.slice(1).map((began) => Date.parse(began)), end];
  return [...new Set(times)].sort((left, right) => left - right);
}

/** The comparison as it stood at each time. The last has every run. */
export function* pointsOf(span: Span, samples: TimedSample[], times: number[]): Generator<RolloutPoint> {
  const arrivals = groupBy(samples, ({ from }) => times.find((time) => from < time) ?? times.at(-1));
  const soFar = new Map<string, Sample>();
  let rates = compareRates([]);
  for (const time of times) {
    for (const sample of arrivals.get(time) ?? []) {
      const id = `${sample.period} ${sample.subject}`;
      const known = soFar.get(id);
      soFar.set(id, known ? addSums(known, sample) : sample);
    }
    if (arrivals.has(time)) rates = compareRates(soFar.values());
    const step = span.stepsBegan.findLastIndex((began) => Date.parse(began) <= time);
    yield { at: new Date(time).toISOString(), percent: span.steps[step] ?? 0, ...rates };
  }
}

/** What the events kept, for when the runs are gone. */
export const recordedPointsOf = (timeline: RolloutStep[]): RolloutPoint[] =>
  timeline.flatMap(({ at, evidence }, index) => {
    if (!evidence) return [];
    const { stable, candidate, difference } = evidence;
    return { at, percent: timeline[index - 1]?.percent ?? 0, stable, candidate, difference };
  });

const CAUSES = {
  person: 'A person decided so.',
  candidate_ended: 'The candidate was withdrawn.',
  stable_ended: 'The stable version was withdrawn.',
  replaced: 'A newer version was released.',
  removed: 'The skill was removed.',
};

export function momentOf({ kind, at, percent, cause, evidence }: RolloutStep): RolloutMoment {
  const what = {
    started: `Started with ${percent}% of people.`,
    advanced: `Advanced to ${percent}% of people.`,
    asked: 'Asked for a decision.',
    completed: 'Completed: everyone gets the candidate.',
    rolled_back: 'Rolled back: everyone gets the stable version.',
    stopped: 'Stopped.',
  }[kind];
  const why = cause === 'evidence' ? evidence?.advice.message : cause && CAUSES[cause];
  const message = why ? `${what} ${why}` : what;
  return { at, type: kind, percent, automatic: cause === 'evidence', message, evidence };
}
