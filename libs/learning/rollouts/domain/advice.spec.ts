import type { Sample } from '#libs/formats/statistics';
import { judge } from './advice.js';

const arm = (name: Sample['arm'], people: number, successes: number, period = 0): Sample[] =>
  Array.from({ length: people }, (_, index) => ({
    subject: `${name} ${index}`,
    arm: name,
    period,
    runs: 10,
    rated: 10,
    successes,
  }));

const adviceFor = (samples: Sample[], progress = {}) =>
  judge(samples, { steps: [50, 60], step: 0, minHours: 24, hours: 24, ...progress }).advice;

const equal = [...arm('stable', 100, 8), ...arm('candidate', 100, 8)];

it('advances on evidence, but not before minHours', () => {
  expect(adviceFor(equal).action).toBe('advance');
  expect(adviceFor(equal, { steps: [50] }).action).toBe('complete');
  expect(adviceFor(equal, { hours: 23 })).toMatchObject({ action: 'wait', reason: 'min_hours' });
});

it('does not carry the evidence of one step through the next', () => {
  expect(adviceFor(equal, { step: 1, minHours: 0, hours: 0 }).action).toBe('wait');
});

it('rolls back at once, whatever the sizes of the arms', () => {
  const worse = [...arm('stable', 200, 8), ...arm('candidate', 20, 3)];
  expect(adviceFor(worse, { hours: 0 }).action).toBe('roll_back');
});

it('asks when the evidence stays inconclusive', () => {
  const few = [...arm('stable', 6, 8), ...arm('candidate', 6, 8)];
  expect(adviceFor(few, { hours: 95 })).toMatchObject({ action: 'wait', reason: 'inconclusive' });
  expect(adviceFor(few, { hours: 96 })).toMatchObject({ action: 'ask', reason: 'too_little_traffic' });
});
