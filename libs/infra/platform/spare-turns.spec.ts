import { setImmediate as nextTurn } from 'node:timers/promises';
import { jest } from '@jest/globals';
import { spareTurn } from './spare-turns.js';

it('lets the event loop turn between any two steps, and serves keys in turn', async () => {
  let turns = 0;
  const steps: { key: string; turn: number }[] = [];
  const all = Promise.all(
    [...'aaab'].map((key) => spareTurn(key).then(() => steps.push({ key, turn: turns }))),
  );
  for (; steps.length < 4; turns++) await nextTurn();
  await all;

  expect(steps.map(({ key }) => key).join('')).toBe('abaa');
  expect(new Set(steps.map(({ turn }) => turn)).size).toBe(4);
});

it('gives a quarter of the time to steps while the loop is busy', async () => {
  let now = performance.now() + 1000;
  const clock = jest.spyOn(performance, 'now').mockImplementation(() => now);
  const spent = { steps: 0, others: 0 };
  const spend = (on: keyof typeof spent, ms: number) => {
    spent[on] += ms;
    now += ms;
  };

  const all = Promise.all(Array.from({ length: 50 }, () => spareTurn().then(() => spend('steps', 5))));
  while (spent.steps < 250) {
    spend('others', 1);
    await nextTurn();
  }
  await all;
  clock.mockRestore();

  expect(spent.others / spent.steps).toBeCloseTo(3, 0);
});
