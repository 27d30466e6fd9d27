import { describeChange, describeDifference, parseSteps } from './rollout-text.js';

it.each([
  ['10,25,50', [10, 25, 50]],
  [' 5% , 99% ', [5, 99]],
  ['1 100', [1, 100]],
])('reads the steps %j', (text, steps) => {
  expect(parseSteps(text)).toEqual(steps);
});

it.each(['', ',', '0,10', '50,25', '10,10', '100', '10,101', '2.5', '-5', 'half', '1,2,3,4,5,6,7,8,9,10,11'])(
  'refuses the steps %j',
  (text) => {
    expect(parseSteps(text)).toBeUndefined();
  },
);

it('keeps the side of zero that an interval ends on', () => {
  expect(describeDifference({ estimate: -0.042, low: -0.09, high: -0.0002 })).toBe(
    '−4.2 points (−9.0 to −0.02)',
  );
  expect(describeChange({ estimate: 0, low: -0.001, high: 0.21 })).toBe('0% (−0.1% to +21%)');
});
