import type { EvalRunSummary } from '#libs/shared/contracts';
import { deltaOf, figureOf } from './figures.js';

const summary = (pass_rate: number | null, interval: [number, number] | null) =>
  ({ delta: { pass_rate, intervals: { pass_rate: interval } } }) as EvalRunSummary;

it.each([
  [0.5, [0.12, 0.88], { value: '+50 points', range: '+12 to +88', direction: 1 }],
  [-0.5, [-0.9, -0.1], { value: '−50 points', range: '−90 to −10', direction: -1 }],
  [0.25, [-0.1, 0.6], { value: '+25 points', range: '−10 to +60', direction: 0 }],
  [1, null, { value: '+100 points', direction: 0 }],
  [-0.001, [-0.002, 0], { value: '0 points', range: '0 to 0', direction: 0 }],
  [null, null, undefined],
])('calls a difference of %s in %j a gain or a loss only if its interval does', (delta, interval, shown) => {
  expect(deltaOf('pass_rate', summary(delta, interval as [number, number] | null))).toEqual(shown);
});

it('gives each measure in its unit', () => {
  expect(figureOf('tokens', { mean: 12_345.6, stddev: 1, interval: [12_000.4, 12_690.8] })).toEqual({
    value: '12,346',
    range: '12,000 to 12,691',
  });
  expect(figureOf('time_seconds', { mean: 4.26, stddev: 0, interval: null })).toEqual({ value: '4.3 s' });
});
