import { armOf, isHeldOut } from './arms.js';

const SUBJECTS = Array.from({ length: 10_000 }, (_, at) => `agent:${at}`);
const candidatesOf = (id: string, step: number) =>
  SUBJECTS.filter((subject) => armOf({ id, steps: [10, 25, 50], step }, subject) === 'candidate');

it('gives each step its share, and keeps all who had the candidate before', () => {
  const steps = [0, 1, 2].map((step) => candidatesOf('a', step));
  [0.1, 0.25, 0.5].forEach((share, at) =>
    expect((steps[at]?.length ?? 0) / SUBJECTS.length).toBeCloseTo(share, 1.5),
  );
  const [first = [], second, third] = steps;
  for (const later of [new Set(second), new Set(third)])
    expect(first.every((each) => later.has(each))).toBe(true);
});

it('chooses independently for each rollout', () => {
  const others = new Set(candidatesOf('b', 2));
  const both = candidatesOf('a', 2).filter((subject) => others.has(subject));
  expect(both.length / SUBJECTS.length).toBeCloseTo(0.25, 1.5);
});

it('leaves out whoever cannot be told apart', () => {
  expect(armOf({ id: 'a', steps: [99], step: 0 }, undefined)).toBe('stable');
  expect(isHeldOut({ id: 'a', percent: 100 }, undefined)).toBe(false);
});
