import fc from 'fast-check';
import { resultOf } from './result.js';
import type { PersonTotal } from './totals.js';

/** So many people in each arm, each with these totals. */
function trial(size: number, totalsOf: (heldOut: boolean) => Partial<PersonTotal>[]): PersonTotal[] {
  return Array.from({ length: 2 * size }, (_, at) => at).flatMap((at) => {
    const [subject, heldOut] = [`p${at}`, at % 2 === 0];
    const usual = { fit: 'yes', runs: 10, rated: 10, successes: 5, loaded: heldOut ? 0 : 8 } as const;
    return totalsOf(heldOut).map((total) => ({ subject, heldOut, ...usual, ...total }));
  });
}

const codesOf = (totals: PersonTotal[], percent = 50) =>
  resultOf(totals, percent).warnings.map(({ code }) => code);

it.each([
  ['helps', 50, 8],
  ['hurts', 50, 2],
  ['no_difference', 50, 5],
  ['too_little_traffic', 6, 5],
  ['too_little_traffic', 4, 10],
])('says %s for %i people an arm, with %i successes against 5', (verdict, size, successes) => {
  const totals = trial(size, (heldOut) => [heldOut ? {} : { successes }]);
  expect(resultOf(totals, 50)).toMatchObject({ verdict, warnings: [] });
});

it('gives no rate or share for an arm of fewer than five people', () => {
  const { withSkill } = resultOf(
    trial(4, () => [{}]),
    50,
  ).applicable;
  expect(withSkill).toMatchObject({ people: 4, successRate: null, loadedShare: null });
});

it.each<[string, (heldOut: boolean) => Partial<PersonTotal>[]]>([
  ['loaded_while_held_out', () => [{ loaded: 8 }]],
  ['seldom_loaded', (heldOut) => [{ loaded: heldOut ? 0 : 1 }]],
  ['loaded_elsewhere', (heldOut) => [{}, { fit: 'no', loaded: heldOut ? 0 : 10 }]],
  ['missing_prompts', () => [{}, { fit: 'no_prompt' }]],
  ['unequal_fit', (heldOut) => (heldOut ? [{}, { fit: 'no' }] : [{}])],
  ['check_disagrees', (heldOut) => [{}, { fit: 'no', loaded: 0, successes: heldOut ? 9 : 2 }]],
  ['unequal_unknowns', (heldOut) => [heldOut ? { rated: 4, successes: 2 } : {}]],
])('warns of %s alone', (code, totalsOf) => {
  expect(codesOf(trial(50, totalsOf))).toEqual([code]);
});

it("checks the arms' sizes against the share that is held out, whatever people asked for", () => {
  const totals = trial(100, () => [{ fit: 'no', loaded: 0 }]);
  expect(codesOf(totals, 10)).toEqual(['sample_ratio_mismatch']);
  const oneInTen = totals.filter(({ heldOut }, at) => !heldOut || at < 22);
  expect(codesOf(oneInTen, 10)).toEqual([]);
});

it('finds the same difference whichever runs loaded the skill', () => {
  const person = fc.record({ successes: fc.nat(10), loaded: fc.nat(10), fit: fc.constantFrom('yes', 'no') });
  fc.assert(
    fc.property(fc.array(person, { minLength: 30, maxLength: 60 }), (people) => {
      const totals = people.map((each, at) => ({
        ...each,
        subject: `p${at}`,
        heldOut: at % 2 === 0,
        runs: 10,
        rated: 10,
      }));
      const [asRun, unloaded] = [totals, totals.map((total) => ({ ...total, loaded: 0 }))].map((each) =>
        resultOf(each, 50),
      );
      expect(asRun?.applicable.difference).toEqual(unloaded?.applicable.difference);
    }),
    { seed: 1 },
  );
});

it('finds no skill useless that those who were held out loaded as well', () => {
  const totals = trial(50, () => [{ loaded: 8 }]);
  expect(resultOf(totals, 50).verdict).toBe('too_little_traffic');
});
