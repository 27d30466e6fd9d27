import fc from 'fast-check';
import { coverageOf, periodOf, spanOf } from './period.js';
import { adviceOn, type Evidence } from './retirement.js';
import { rowsToWithhold, type Part } from './withholding.js';

describe('a period', () => {
  const now = new Date('2028-01-02T10:00:00Z');

  it.each([
    [{ quarter: 'last' }, '2027-10-01', '2027-12-31', '2027-Q4'],
    [{ quarter: 'current' }, '2028-01-01', '2028-03-31', '2028-Q1'],
    [{ quarter: '2027q2' }, '2027-04-01', '2027-06-30', '2027-Q2'],
    [{}, '2027-10-05', '2028-01-02', null],
    [{ to: '2027-03-31' }, '2027-01-01', '2027-03-31', null],
    [{ from: '2028-01-02' }, '2028-01-02', '2028-01-02', null],
  ])('reads %j', (query, from, to, quarter) => {
    expect(periodOf(query, now)).toEqual({ from, to, quarter });
  });

  it.each([
    [{ quarter: 'last', to: '2027-01-01' }, /Leave one/],
    [{ from: '2027-02-30' }, /no day 2027-02-30/],
    [{ to: '2027-13-01' }, /no day/],
    [{ quarter: '2028-Q2' }, /today is 2028-01-02/],
    [{ from: '2027-05-02', to: '2027-05-01' }, /before it begins/],
    [{ from: '2027-01-01' }, /at most 366/],
  ])('refuses %j', (query, message) => {
    expect(() => periodOf(query, now)).toThrow(message);
  });

  it('is incomplete if a restore lost a part of it', () => {
    const gaps = [{ cause: 'restore', from: '2027-11-01T00:00:00Z', to: '2027-11-03T00:00:00Z' }] as const;
    const of = (quarter: string) =>
      coverageOf(spanOf(periodOf({ quarter }, now)), { completeFrom: new Date('2027-01-01'), gaps }, now);
    expect(of('2027-Q3').complete).toBe(true);
    expect(of('2027-Q4')).toMatchObject({ complete: false, notes: [expect.stringContaining('restored')] });
  });
});

describe('withholding', () => {
  const part = (rows: string, size: number): Part => ({
    rows: [...rows],
    runs: size,
    people: Array.from({ length: size }, (_, number) => `${rows}${number}`),
  });

  it.each<[string, Part[], string]>([
    ['nothing of large rows', [part('a', 5), part('b', 9)], ''],
    ['the smallest other row with a small one', [part('a', 2), part('b', 9), part('c', 6)], 'ac'],
    ['no other row if the small ones hide each other', [part('a', 2), part('b', 3), part('c', 6)], 'ab'],
    ['a row that another holds but for one person', [part('ab', 6), part('b', 1), part('c', 9)], 'a'],
    ['a row that is the total but for one person', [part('ab', 3), part('ac', 3), part('bc', 2)], 'abc'],
    [
      'the runs of the erased alone',
      [{ rows: ['a'], runs: 3, people: [] }, part('b', 5), part('c', 6)],
      'ab',
    ],
  ])('withholds %s', (_, parts, expected) => {
    expect([...rowsToWithhold(parts)].sort().join('')).toBe(expected);
  });

  it('leaves no small group as a row, or as a difference of rows and the total', () => {
    const rows = fc.subarray([...'abcde'], { minLength: 1, maxLength: 3 }).map((some) => some.join(''));
    const tables = fc.uniqueArray(fc.tuple(rows, fc.integer({ min: 1, max: 9 })), {
      selector: ([each]) => each,
    });
    fc.assert(
      fc.property(tables, (table) => {
        const parts = table.map(([each, size]) => part(each, size));
        const withheld = rowsToWithhold(parts);
        const shown = [...new Set(parts.flatMap((each) => each.rows))].filter((row) => !withheld.has(row));
        const sizeOf = (test: (rows: readonly string[]) => boolean) =>
          parts.filter((each) => test(each.rows)).flatMap(({ people }) => people).length;
        const sizes = shown.flatMap((row) => [
          sizeOf((own) => own.includes(row)),
          sizeOf((own) => !own.includes(row)),
          sizeOf((own) => !own.some((each) => shown.includes(each))),
          ...shown.map((other) =>
            sizeOf(
              (own) =>
                own.includes(row) &&
                !own.includes(other) &&
                sizeOf((its) => its.includes(other) && !its.includes(row)) === 0,
            ),
          ),
        ]);
        expect(sizes.filter((size) => size > 0 && size < 5)).toEqual([]);
      }),
      { seed: 19, numRuns: 500 },
    );
  });
});

describe('advice', () => {
  const sound: Evidence = {
    pinned: false,
    isAutomated: false,
    ageDays: 200,
    idleDays: 0,
    unusedDays: 0,
    isUnreported: false,
    days: { all: 90, existed: 90, observed: 90 },
    uses: 100,
    listingTokens: 50,
    listedInRuns: 10_000,
  };
  const unused = { uses: 0, idleDays: 60, unusedDays: 60 };
  const costly = { uses: 10 };
  const failing = { raters: { people: 10, failed: 9, failedAtLeast: 0.6 } };

  it.each<[Partial<Evidence>, string | undefined, string | undefined]>([
    [{}, undefined, undefined],
    [unused, 'unused', undefined],
    [costly, 'costly', undefined],
    [failing, 'failing', undefined],
    [{ ...unused, idleDays: 59, unusedDays: 59 }, undefined, undefined],
    [{ ...unused, listingTokens: 0 }, undefined, undefined],
    [{ ...unused, unusedDays: 0 }, undefined, 'unreported_use'],
    [{ ...unused, pinned: true }, undefined, 'pinned'],
    [{ ...unused, isAutomated: true }, undefined, 'automation'],
    [{ ...costly, days: { all: 7, existed: 7, observed: 7 } }, undefined, undefined],
    [{ ...costly, days: { all: 90, existed: 40, observed: 40 } }, undefined, 'new'],
    [{ ...costly, days: { all: 90, existed: 90, observed: 40 } }, undefined, 'unreported_use'],
    [{ ...failing, ageDays: 29 }, undefined, 'new'],
    [{ ...failing, isUnreported: true }, undefined, 'unreported_use'],
    [{ raters: { people: 4, failed: 4, failedAtLeast: 0.51 } }, undefined, undefined],
  ])('on %j is to retire as %s, or to keep as %s', (change, retire, kept) => {
    const advice = adviceOn({ ...sound, ...change });
    expect([advice.retire?.reason, advice.kept?.reason]).toEqual([retire, kept]);
  });
});
