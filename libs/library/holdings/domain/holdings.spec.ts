import fc from 'fast-check';
import { COPY_PLACES, DEVICE_AGENTS } from '#libs/shared/contracts';
import { assess, summarise, summaryOf } from './assessment.js';
import { afterReport, entriesOf, fingerprintOf } from './holdings.js';
import { locationsIn, placesOf, WAS_VISIBLE } from './places.js';

const LOCATIONS = DEVICE_AGENTS.flatMap((agent) => COPY_PLACES.map((place) => ({ agent, place })));
const SEEDED = { seed: 1, numRuns: 200 };

it('keeps the stored bit of each place', () => {
  expect(LOCATIONS.map(placesOf)).toEqual([2, 8, 32, 128, 512, 2048]);
});

it('gives back any places that were stored', () => {
  const locations = fc
    .subarray(LOCATIONS)
    .chain((some) => fc.tuple(...some.map((each) => fc.constantFrom(each, { ...each, edited: true }))));
  const isKept = (given) => {
    const places = given.reduce((all, each) => all | placesOf(each), WAS_VISIBLE);
    expect(locationsIn(places)).toEqual(given);
  };
  fc.assert(fc.property(locations, isKept), SEEDED);
});

it('accounts for every report that had some files, by the spans that it keeps and ends', () => {
  const reports = fc.array(fc.subarray([1, 2, 3, 4]), { maxLength: 12 });
  const isAccounted = (history: number[][]) => {
    let holdings = {};
    const spans = [];
    for (const [now, numbers] of history.entries()) {
      const after = afterReport(holdings, new Map(numbers.map((number) => [number, 2])), now);
      spans.push(...after.removals.map((removal) => ({ ...removal, until: now })));
      holdings = after.holdings;
    }
    spans.push(...entriesOf(holdings).map((held) => ({ ...held, until: Infinity })));
    const heldAt = (now: number) =>
      spans.flatMap(({ number, since, until }) => (since <= now && now < until ? number : [])).sort();
    expect(history.map((_, now) => heldAt(now))).toEqual(history);
  };
  fc.assert(fc.property(reports, isAccounted), SEEDED);
});

it('fingerprints copies and their places, in any order', () => {
  const of = (...copies: [number, number][]) => fingerprintOf(new Map(copies));
  expect(of([1, 2], [10, 8])).toBe(of([10, 8], [1, 2]));
  expect(of([1, 2], [10, 8])).not.toBe(of([1, 8], [10, 2]));
});

describe('an old version', () => {
  const [skills, cache, codex] = LOCATIONS.map(placesOf);
  const versionOf = (version: number) => ({
    scope: 'global',
    key: 'a',
    name: 'a',
    version,
    digest: `d${version}`,
  });
  const entitlement = { reachable: new Map([['a', versionOf(2)]]), selected: [versionOf(2)] };
  const statesOf = (old: number, served: number, agents = ['claude-code']) =>
    assess({ 1: [old, 0], 2: [served, 0] }, agents, entitlement, (number) => ({
      versions: [versionOf(number)],
      isRecalled: false,
    })).map(({ state }) => state);

  it('is not behind if the served one lies beside it', () => {
    expect(statesOf(cache, cache)).toEqual(['replaced', 'current']);
  });

  it('is outdated wherever it is the only one', () => {
    expect(statesOf(cache, skills)).toEqual(['outdated', 'current']);
    expect(statesOf(codex, skills, ['claude-code', 'codex'])).toEqual(['outdated', 'current']);
  });

  it('does not stand in for the copy of an agent that has none', () => {
    expect(statesOf(cache, cache, ['claude-code', 'codex'])).toEqual(['replaced', 'current', 'missing']);
  });
});

it('counts what a device lacks as the full assessment does', () => {
  // Skills a and b have the same files.
  const versions = ['a1', 'b1', 'a2', 'c3', 'c4', 'd5'].map(([key = '', files]) => ({
    ...{ scope: 'global', key, name: key },
    ...{ version: Number(files), digest: `d${files}` },
  }));
  const filesOf = (number: number) => ({
    versions: versions.filter(({ version }) => version === number),
    isRecalled: number === 4,
  });
  const places = fc.subarray(LOCATIONS).map((some) => some.reduce((all, one) => all | placesOf(one), 0));
  const held = fc.dictionary(fc.constantFrom(...'12345'), fc.tuple(places, fc.constant(0)));
  fc.assert(
    fc.property(
      held,
      fc.subarray([...DEVICE_AGENTS]),
      fc.subarray(versions),
      fc.nat(2),
      (holdings, agents, served, unselected) => {
        const reachable = new Map(served.map((version) => [version.name, version]));
        const entitlement = { reachable, selected: [...reachable.values()].slice(unselected) };
        expect(summaryOf(holdings, agents, entitlement, filesOf)).toEqual(
          summarise(assess(holdings, agents, entitlement, filesOf)),
        );
      },
    ),
    SEEDED,
  );
});
