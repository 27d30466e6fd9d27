import fc from 'fast-check';
import { compareArms, evidenceOfFall } from './compare-arms.js';
import { EARLIER, type Arm, type Sample } from './samples.js';

const people = (from: number, count: number, arm: Arm, of: (index: number) => Partial<Sample>): Sample[] =>
  Array.from({ length: count }, (_, index) => ({
    subject: `p${from + index}`,
    arm,
    runs: 10,
    rated: 10,
    successes: 8,
    ...of(index),
  }));
const usual = () => ({});
const differenceOf = (samples: Sample[]) => compareArms(samples, []).difference!;

it('gives the difference of the means for people who are equally busy', () => {
  const { estimate, low, high } = differenceOf([
    ...people(0, 50, 'stable', usual),
    ...people(50, 50, 'candidate', (index) => ({ successes: index % 2 ? 5 : 7 })),
  ]);
  expect(estimate).toBe(-0.2);
  // The standard error of 500 runs an arm at 70% is 0.029, and the sequence is 2.9 of them wide.
  expect(high).toBeCloseTo(-0.2 + 2.85 * 0.029, 2);
  expect(low).toBeLessThan(-0.28);
});

it('does not let heavy users decide', () => {
  const { estimate, high } = differenceOf([
    ...people(0, 50, 'stable', usual),
    ...people(50, 47, 'candidate', usual),
    ...people(97, 3, 'candidate', () => ({ runs: 5000, rated: 5000, successes: 0 })),
  ]);
  expect(estimate).toBeGreaterThan(-0.08);
  expect(high).toBeGreaterThan(0);
});

it('is not misled by a base rate that falls as the candidate spreads', () => {
  const [early, late] = [() => ({ period: 0, successes: 9 }), () => ({ period: 1, successes: 4 })];
  const { stable, candidate, difference } = compareArms(
    [
      ...people(0, 10, 'candidate', early),
      ...people(10, 90, 'stable', early),
      ...people(0, 50, 'candidate', late),
      ...people(50, 50, 'stable', late),
    ],
    [0.1, 0.5],
  );
  expect(candidate.successRate).toBeLessThan(stable.successRate! - 0.2);
  expect(difference?.estimate).toBe(0);
});

it('narrows the interval with earlier runs', () => {
  const own = (index: number) => ({ runs: 50, rated: 50, successes: index % 2 ? 15 : 50 });
  const now = [...people(0, 40, 'stable', own), ...people(40, 40, 'candidate', own)];
  const earlier = people(0, 80, 'stable', (index) => ({ ...own(index), period: EARLIER }));
  expect(differenceOf([...now, ...earlier]).high).toBeLessThan(differenceOf(now).high / 2);
});

it('is not certain of a few people who all succeeded', () => {
  const all = () => ({ runs: 1000, rated: 1000, successes: 1000 });
  expect(
    differenceOf([...people(0, 90, 'stable', all), ...people(90, 10, 'candidate', all)]).low,
  ).toBeLessThan(-0.15);
});

it('warns of arms of the wrong size, of unequal unknowns and of too few people', () => {
  const codesOf = (count: number, of: () => Partial<Sample> = usual) =>
    compareArms(
      [...people(0, 100, 'stable', usual), ...people(100, count, 'candidate', of)],
      [0.5],
    ).warnings.map(({ code }) => code);
  expect(codesOf(85)).toEqual([]);
  expect(codesOf(40)).toEqual(['sample_ratio_mismatch']);
  expect(codesOf(100, () => ({ runs: 14 }))).toEqual(['unequal_unknowns']);
  expect(codesOf(4)).toContain('too_few_people');
});

it('gives finite, ordered figures for any samples, and an e-value that agrees with the interval', () => {
  const sample = fc
    .tuple(fc.nat(30), fc.boolean(), fc.nat(3), fc.nat(50), fc.nat(50), fc.nat(3), fc.nat())
    .map(([subject, isNew, period, successes, failures, unknown, sum]): Sample => {
      const [rated, runs] = [successes + failures, successes + failures + unknown];
      const place = { subject: `p${subject}`, arm: isNew ? 'candidate' : 'stable', period } as const;
      return { ...place, runs, rated, successes: isNew ? successes >> 1 : successes, tokens: { sum, runs } };
    });
  fc.assert(
    fc.property(fc.array(sample, { maxLength: 80, size: 'max' }), (samples) => {
      const comparison = compareArms(samples, [0.5]);
      expect(JSON.parse(JSON.stringify(comparison))).toEqual(comparison);
      if (!comparison.difference) return;
      const { low, estimate, high } = comparison.difference;
      expect(low <= estimate && estimate <= high).toBe(true);
      if (high !== 0) expect(evidenceOfFall(samples)!.eValue >= 20).toBe(high < 0);
    }),
    { seed: 7, numRuns: 300 },
  );
});
