import type { Arm, RolloutState } from '#libs/shared/contracts';
import { EARLIER, type RunSums, type Sample } from '#libs/formats/statistics';
import { DAY_MS, groupBy, HOUR_MS } from '#libs/shared/kernel';

/** How far back a person's runs with the stable version show how they usually fare. */
const EARLIER_MS = 14 * DAY_MS;
/** How long after a step those whom it moved may still use the stable version, without seeming to be missing. */
const GRACE_MS = HOUR_MS;

type Plan = Pick<RolloutState, 'stable' | 'candidate' | 'stepsBegan'>;
type ArmOf = (subject: string, step: number) => Arm;

/** The runs of one reporter with one version, from the edge `from` until the next. */
export interface Reported extends RunSums {
  subject: string;
  callerSubject: string;
  version: number;
  from: number;
}

export interface TimedSample extends Sample {
  from: number;
}

/** The times at which runs must be told apart, in order, with any that the caller adds. */
export function edgesOf({ stepsBegan }: Plan, more: number[] = []): number[] {
  const edges = stepsBegan
    .map((began) => Date.parse(began))
    .flatMap((began, step) => [began, step === 0 ? began - EARLIER_MS : began + GRACE_MS]);
  return [...new Set([...edges, ...more])].sort((left, right) => left - right);
}

const runsIn = (reported: readonly RunSums[]) => reported.reduce((sum, { runs }) => sum + runs, 0);

/** Gives each run to its person's arm at the time, and leaves out those that used the other arm's version. */
export function samplesOf(plan: Plan, reported: Reported[], armOf: ArmOf): TimedSample[] {
  const began = plan.stepsBegan.map((time) => Date.parse(time));

  const sampleOf = (subject: string, { version, from, ...sums }: Reported): TimedSample | undefined => {
    const period = began.findLastIndex((time) => time <= from);
    const arm = period === EARLIER ? 'stable' : armOf(subject, period);
    const { runs, rated, successes, tokens, durationMs } = sums;
    const place = { subject, arm, period, from };
    if (version === plan[arm].version) return { ...place, runs, rated, successes, tokens, durationMs };
    const isLate =
      arm === 'candidate' &&
      period > 0 &&
      from < (began[period] ?? 0) + GRACE_MS &&
      armOf(subject, period - 1) === 'stable';
    return isLate ? { ...place, runs: 0, rated: 0, successes: 0 } : undefined;
  };

  const missed = (some: Reported[], unit: 'subject' | 'callerSubject') =>
    runsIn(some.filter((each) => !sampleOf(each[unit], each)));
  /** Undefined if the versions fit the labels as well as they fit the requests. */
  const followRequests = (some: Reported[]): boolean | undefined => {
    const [byRequest, byLabel] = [missed(some, 'callerSubject'), missed(some, 'subject')];
    return byRequest === byLabel ? undefined : 2 * byRequest < byLabel;
  };

  // A reporter that names people only in its reports was given one version for all of them, and counts as one.
  // Where its own runs cannot tell, those of others with the same label do: many keys may all say "my-bot".
  const labelled = reported.filter(({ subject, callerSubject }) => subject !== callerSubject);
  const mereLabels = new Set(
    [...groupBy(labelled, ({ subject }) => subject)].flatMap(([label, all]) =>
      followRequests(all) ? label : [],
    ),
  );
  return [...groupBy(reported, ({ callerSubject }) => callerSubject)].flatMap(([caller, own]) => {
    const isOne = followRequests(own);
    return own.flatMap(
      (each) => sampleOf((isOne ?? mereLabels.has(each.subject)) ? caller : each.subject, each) ?? [],
    );
  });
}
