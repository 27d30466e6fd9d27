import { axisOver } from './scales.js';

const percents = (values: number[]) => axisOver(values).ticks.map((tick) => Math.round(100 * tick) + 0);

it('takes in every value, at round shares', () => {
  expect(percents([0.61, 0.88])).toEqual([90, 80, 70, 60]);
  expect(percents([-0.34, 0, 0.12])).toEqual([20, 0, -20, -40]);
  expect(percents([0, 1])).toEqual([100, 80, 60, 40, 20, 0]);
  expect(axisOver([0.6, 0.9]).y(0.75)).toBeCloseTo(50);
});

it('has a height where all values are the same', () => {
  expect(percents([1, 1])).toEqual([100, 99]);
});
