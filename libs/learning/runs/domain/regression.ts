import type { OutcomeCounts, RatedVersion, RegressionEvidence } from '#libs/shared/contracts';
import { groupBy, pooled, tallyOf, type Tally } from '#libs/shared/kernel';
import { evidenceOfRegression, type Reporter } from './regression-evidence.js';

/** A version that was replaced before it had this many runs would hide a fall from the one before it. */
const RUNS_OF_A_BASELINE = 10;

interface Content {
  version: number;
  digest: string;
  /** Every version with these bytes. */
  versions: number[];
}

type Pair = Record<'before' | 'after', Content & Tally>;

const sumOf = (tallies: Tally[]) => tallies.reduce(pooled, { successes: 0, rated: 0 });

/** The served content, and the newest of `earlier` that has seen real use, else the newest. Both have rated runs. */
export function pairOf(
  { served, earlier }: { served: Content; earlier: Content[] },
  counts: ReadonlyMap<number, OutcomeCounts>,
): Pair | undefined {
  const rate = (content: Content) => ({
    ...content,
    ...sumOf(content.versions.flatMap((number) => counts.get(number) ?? []).map(tallyOf)),
  });
  const after = rate(served);
  const candidates = earlier.map(rate);
  const before = candidates.find(({ rated }) => rated >= RUNS_OF_A_BASELINE) ?? candidates[0];
  return before?.rated && after.rated > 0 ? { before, after } : undefined;
}

const ratedVersionOf = ({ version, digest, successes, rated }: RatedVersion): RatedVersion => ({
  version,
  digest,
  successes,
  rated,
});

/** `tallies` has those of the pair's runs whose subject is known. */
export function findRegression(
  pair: Pair,
  tallies: (Tally & { subject: string; version: number })[],
): RegressionEvidence | undefined {
  const reporters = [...groupBy(tallies, ({ subject }) => subject)].map(([subject, own]): Reporter => {
    const withContent = ({ versions }: Content) =>
      sumOf(own.filter(({ version }) => versions.includes(version)));
    return { subject, before: withContent(pair.before), after: withContent(pair.after) };
  });
  const eValue = evidenceOfRegression(pair, reporters);
  if (eValue === undefined) return undefined;
  return {
    ...ratedVersionOf(pair.after),
    baseline: ratedVersionOf(pair.before),
    eValue: Number(eValue.toPrecision(3)),
  };
}
