import { judge } from '../../../libs/learning/rollouts/domain/advice.js';
import {
  isCompleted,
  isRolledBack,
  isRolledBackEarly,
  shareOf,
  simulateRollout,
  simulateRounds,
  trialsOf,
} from '../../../scripts/bench/rollout-simulation.js';

// A small part of `npm run bench -- rollouts`.
it.each([
  ['keeps an equal version', 0.85, (result) => !isRolledBack(result), 0.95],
  ['takes a fall to 60% back before the 50% step', 0.6, isRolledBackEarly, 0.95],
  ['catches a fall to 75%', 0.75, isRolledBack, 0.7],
])('a team of 500 %s', (_, candidate, isRight, least) => {
  const team = { candidate, onSchedule: true, runsPerLook: 200 };
  const results = trialsOf(40, (seed) => simulateRollout(judge, seed, team));
  expect(shareOf(results, isRight)).toBeGreaterThanOrEqual(least);
});

it.each([
  [0.85, isCompleted],
  [0.6, isRolledBack],
])('300 agents settle a candidate at %f within 40 rounds', (candidate, isRight) => {
  const results = trialsOf(100, (seed) => simulateRounds(judge, seed, { candidate }));
  expect(shareOf(results, isRight)).toBeGreaterThanOrEqual(0.97);
});
