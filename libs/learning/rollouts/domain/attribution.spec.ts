import { EARLIER } from '#libs/formats/statistics';
import { HOUR_MS } from '#libs/shared/kernel';
import { samplesOf } from './attribution.js';

const [FIRST, SECOND] = [10 * HOUR_MS, 20 * HOUR_MS];
const plan = {
  stable: { version: 1, digest: 'a' },
  candidate: { version: 2, digest: 'b' },
  stepsBegan: [FIRST, SECOND].map((time) => new Date(time).toISOString()),
};
const armOf = (subject: string, step: number) =>
  subject.startsWith('early') || (subject === 'mover' && step > 0) ? 'candidate' : 'stable';
const run = (subject: string, version: number, from: number, callerSubject = subject) => ({
  subject,
  callerSubject,
  version,
  from,
  runs: 1,
  rated: 1,
  successes: 1,
});

it.each([
  ['before the rollout', run('mover', 1, 0), [{ arm: 'stable', period: EARLIER, runs: 1 }]],
  ['before the move', run('mover', 1, FIRST), [{ arm: 'stable', period: 0, runs: 1 }]],
  ['with the candidate too soon', run('mover', 2, FIRST), []],
  ['after the move', run('mover', 2, SECOND), [{ arm: 'candidate', period: 1, runs: 1 }]],
  ['with the old version just after it', run('mover', 1, SECOND), [{ arm: 'candidate', runs: 0 }]],
  ['with the old version an hour later', run('mover', 1, SECOND + HOUR_MS), []],
])('places a run %s', (_, reported, expected) => {
  expect(samplesOf(plan, [reported], armOf)).toMatchObject(expected);
});

it('counts a key as one if it was given one version for all whom it names', () => {
  const named = (versions: number[]) =>
    samplesOf(
      plan,
      ['early one', 'other'].map((subject, at) => run(subject, versions[at], FIRST, 'key')),
      armOf,
    ).map(({ subject }) => subject);
  expect(named([1, 1])).toEqual(['key', 'key']);
  expect(named([2, 1])).toEqual(['early one', 'other']);
});

it('keeps keys apart that put one label on their reports, also those in the arm of the label', () => {
  const reported = [run('bot', 1, FIRST, 'a'), run('bot', 1, FIRST, 'b'), run('bot', 2, FIRST, 'early')];
  expect(samplesOf(plan, reported, armOf).map(({ subject }) => subject)).toEqual(['a', 'b', 'early']);
});

it('counts a person once who reads by name through several keys', () => {
  const reported = [
    run('ann', 1, FIRST, 'a'),
    run('ann', 1, FIRST, 'early'),
    run('bot', 2, FIRST, 'early 2'),
  ];
  expect(samplesOf(plan, reported, armOf).map(({ subject }) => subject)).toEqual(['ann', 'ann', 'early 2']);
});
