import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { noOutcomes, pooled, tallyOf } from '#libs/shared/kernel';
import { eValueOfFall, evidenceOfRegression, isClearlyWorse } from './regression-evidence.js';
import { findRegression, pairOf } from './regression.js';
import { wilsonInterval } from './wilson.js';

const seeded = { seed: 7, numRuns: 300 };
const tally = (successes: number, rated: number) => ({ successes, rated });
const tallies = fc.tuple(fc.nat(), fc.nat()).map(([good, bad]) => tally(good, good + bad));

describe('the success rate', () => {
  it('leaves unknown outcomes out, and counts partial and aborted ones against it', () => {
    expect(tallyOf({ success: 5, partial: 1, failure: 2, aborted: 3, unknown: 40 })).toEqual(tally(5, 11));
  });

  it.each([
    [81, 263, 0.2553, 0.3662],
    [15, 148, 0.0624, 0.1605],
    [0, 20, 0, 0.1611],
    [1, 1, 0.2065, 1],
  ])('of %i in %i has the Wilson interval %f to %f', (successes, rated, low, high) => {
    expect(wilsonInterval(tally(successes, rated))).toEqual({
      low: expect.closeTo(low, 4),
      high: expect.closeTo(high, 4),
    });
  });

  it('has no interval without a run', () => {
    expect(wilsonInterval(tally(0, 0))).toBeNull();
  });
});

describe('the evidence of a fall', () => {
  it('is the mixture likelihood over the best common rate', () => {
    // E[p] is 3/4 before, E[1 - p] is 1/2 after, and the common rate 1/2 gives 1/4.
    expect(eValueOfFall(tally(1, 1), tally(0, 1))).toBeCloseTo(1.5, 10);
    expect(eValueOfFall(tally(20, 20), tally(0, 20)) / 2 ** 40).toBeCloseTo((3 / 23) * (6 / (22 * 23)), 8);
  });

  it('is finite for any counts, and at most 1 unless the rate fell', () => {
    fc.assert(
      fc.property(tallies, tallies, (before, after) => {
        const fell = after.successes / after.rated < before.successes / before.rated;
        expect(eValueOfFall(before, after)).toBeLessThanOrEqual(fell ? Number.MAX_VALUE : 1.0001);
      }),
      seeded,
    );
  });

  it('does not flag a tiny fall, however certain', () => {
    const [before, after] = [tally(850_000, 1e6), tally(840_000, 1e6)];
    expect(eValueOfFall(before, after)).toBeGreaterThan(1e9);
    expect(isClearlyWorse(before, after)).toBe(false);
  });
});

describe('the baseline', () => {
  const content = (...versions: number[]) => ({
    version: versions.at(-1),
    digest: `d${versions[0]}`,
    versions,
  });
  const counts = (...pairs: number[][]) =>
    new Map(pairs.map(([success, failure], index) => [index + 1, { ...noOutcomes(), success, failure }]));
  const find = (...given: Parameters<typeof pairOf>) => findRegression(pairOf(...given)!, []);
  const third = { served: content(3), earlier: [content(2), content(1)] };

  it('is the version before', () => {
    expect(find(third, counts([90, 10], [30, 70], [30, 70]))).toBeUndefined();
  });

  it('is an older one if that was hardly used', () => {
    expect(find(third, counts([90, 10], [1, 1], [30, 70]))?.baseline.version).toBe(1);
  });

  it('counts the runs of every version with its bytes', () => {
    const comparison = { served: content(4), earlier: [content(1, 3)] };
    expect(find(comparison, counts([90, 10], [0, 50], [2, 0], [30, 70]))).toMatchObject({
      ...tally(30, 100),
      baseline: { version: 3, ...tally(92, 102) },
    });
  });
});

describe('the unit', () => {
  const reporter = (before: number[], after: number[]) => ({
    before: tally(before[0], before[1]),
    after: tally(after[0], after[1]),
  });
  const many = (length: number, before: number[], after: number[]) =>
    Array.from({ length }, () => reporter(before, after));
  const none = tally(0, 0);
  const heavy = reporter([40, 100], [160, 400]);

  it.each([
    ['one key whose own rate fell', [reporter([85, 100], [50, 100])], none, true],
    ['one key, after runs without a subject', [reporter([0, 0], [50, 100])], tally(85, 100), true],
    ['three people who all see a fall', many(3, [34, 40], [20, 40]), none, true],
    [
      'three people, and a heavy user who always did badly',
      [...many(3, [90, 100], [18, 20]), heavy],
      none,
      false,
    ],
    ['that user alone on the new version', [...many(3, [90, 100], [0, 0]), heavy], none, false],
    ['many people who see a fall', many(30, [9, 10], [6, 10]), none, true],
    [
      'many people, and two heavy users',
      [...many(30, [9, 10], [9, 10]), ...many(2, [0, 0], [0, 500])],
      none,
      false,
    ],
  ])('with %s', (_, own, unattributed, isFlagged) => {
    const before = own.map((each) => each.before).reduce(pooled, unattributed);
    const after = own.map((each) => each.after).reduce(pooled);
    const reporters = own.map((each, index) => ({ ...each, subject: `p${index}` }));
    expect(isClearlyWorse(before, after)).toBe(true);
    expect(evidenceOfRegression({ before, after }, reporters) !== undefined).toBe(isFlagged);
  });
});

describe('a simulation that checks after every run', () => {
  const TRIALS = 1000;
  type Order = 'in turn' | 'mixed';

  /** A repeatable stream of numbers in [0, 1). */
  function draws(seed: string, length: number): () => number {
    const bytes = createHash('shake128', { outputLength: 4 * length })
      .update(seed)
      .digest();
    let next = 0;
    return () => bytes.readUInt32LE(4 * next++) / 2 ** 32;
  }

  function isEverFlagged(seed: string, rates: number[], [oldRuns, newRuns]: number[], order: Order): boolean {
    const draw = draws(seed, 2 * (oldRuns + newRuns));
    const [before, after] = [tally(0, 0), tally(0, 0)];
    for (let left = oldRuns + newRuns; left > 0; left--) {
      const oldLeft = oldRuns - before.rated;
      const isOld = order === 'mixed' ? draw() * left < oldLeft : oldLeft > 0;
      const version = isOld ? before : after;
      version.rated++;
      if (draw() < rates[isOld ? 0 : 1]) version.successes++;
      if (isClearlyWorse(before, after)) return true;
    }
    return false;
  }

  function shareFlagged(rates: number[], runs: number[], order: Order): number {
    const seeds = Array.from({ length: TRIALS }, (_, trial) => [rates, runs, order, trial].join(' '));
    return seeds.filter((seed) => isEverFlagged(seed, rates, runs, order)).length / TRIALS;
  }

  describe.each<Order>(['in turn', 'mixed'])('with the runs of the two versions %s', (order) => {
    it('flags a fall from 85% to 60% in at least 95% of trials', () => {
      expect(shareFlagged([0.85, 0.6], [200, 200], order)).toBeGreaterThanOrEqual(0.95);
    });

    it.each([
      [0.5, 200],
      [0.85, 200],
      [0.95, 200],
      [0.5, 10],
      [0.85, 10],
      [0.95, 10],
    ])('flags no change at %f, with %i old runs, in at most 5% of trials', (rate, oldRuns) => {
      expect(shareFlagged([rate, rate], [oldRuns, 200], order)).toBeLessThanOrEqual(0.05);
    });
  });
});
