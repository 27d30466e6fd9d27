import { loadOfRun } from './nearest-load.js';

const SECOND = 1000;
const at = (second: number) => ({
  second,
  firstAt: new Date(second * SECOND),
  lastAt: new Date(second * SECOND),
});

it.each([
  ['the last one in the run', [5021, 5015, 5005, 4999], 20, 5015],
  ['the nearest, though the clock puts it after the end', [5023, 4000], 20, 5023],
  ['an earlier one of the session, before that of the next run', [5100, 4990], 20, 4990],
  ['an earlier one, for a run without a duration', [5001, 4000], 0, 4000],
  ['none of another task', [5200, 1000], 20, undefined],
])('takes %s', (_name, seconds, duration, expected) => {
  const run = { from: 5000 * SECOND, to: (5000 + duration) * SECOND };
  expect(loadOfRun(seconds.map(at), run)?.second).toBe(expected);
});

it("prefers the subject's own among loads that are equally likely, and only there", () => {
  const run = { from: 10 * SECOND, to: 20 * SECOND };
  const pick = (own: number) => loadOfRun([15, 12, 5].map(at), run, ({ second }) => second === own)?.second;
  expect([pick(12), pick(5)]).toEqual([12, 15]);
});
