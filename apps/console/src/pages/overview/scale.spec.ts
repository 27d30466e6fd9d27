import fc from 'fast-check';
import { axisTop } from './scale.js';

it('rounds up to a number that reads well', () => {
  expect([0, 1, 7, 21, 100, 101, 8100].map(axisTop)).toEqual([2, 2, 8, 30, 100, 120, 10_000]);
});

it('holds the tallest bar in its upper half, and has a whole middle', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 1e9 }), (most) => {
      const top = axisTop(most);
      return most <= top && top <= 2 * most && top % 2 === 0;
    }),
    { seed: 8 },
  );
});
