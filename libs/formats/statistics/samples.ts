import { getOrInsert } from '#libs/shared/kernel';

export type Arm = 'stable' | 'candidate';

/** The period of runs from before the comparison began. They only tell how each person usually fares. */
export const EARLIER = -1;

/** A measure's total, over the runs that reported it. */
export interface Total {
  sum: number;
  runs: number;
}

export interface RunSums {
  runs: number;
  rated: number;
  successes: number;
  tokens?: Total | undefined;
  durationMs?: Total | undefined;
}

/** One person's runs in one arm and period. Several samples of the same three are added up. */
export interface Sample extends RunSums {
  subject: string;
  arm: Arm;
  /** A stretch of time in which nobody changed arms, counted from 0, or `EARLIER`. The default is 0. */
  period?: number | undefined;
}

const plus = (left?: Total, right?: Total): Total | undefined =>
  left && right ? { sum: left.sum + right.sum, runs: left.runs + right.runs } : (left ?? right);

export const addSums = <Sums extends RunSums>(left: Sums, right: RunSums): Sums => ({
  ...left,
  runs: left.runs + right.runs,
  rated: left.rated + right.rated,
  successes: left.successes + right.successes,
  tokens: plus(left.tokens, right.tokens),
  durationMs: plus(left.durationMs, right.durationMs),
});

/** One person's samples, one for each arm and period. */
export type Person = (Sample & { period: number })[];

/** Leaves out those who have only earlier runs. */
export function peopleOf(samples: Iterable<Sample>): Person[] {
  const people = new Map<string, Person>();
  for (const sample of samples) {
    const { subject, arm, period = 0 } = sample;
    const person = getOrInsert(people, subject, () => []);
    const same = person.find((other) => other.arm === arm && other.period === period);
    if (same) Object.assign(same, addSums(same, sample));
    else person.push({ ...sample, period });
  }
  return [...people.values()].filter((person) => person.some(({ period }) => period !== EARLIER));
}
