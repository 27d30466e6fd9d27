import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { CLIENTS, rate, scoreOf } from '../../scripts/bench/turns/score.js';
import { sessionsIn } from '../../scripts/bench/turns/sessions.js';

const FIXTURES = fileURLToPath(new URL('../fixtures/turns/', import.meta.url));
const LEAST_FOUND = 0.8;
const MOST_WRONG = 0.05;

const cases = readdirSync(FIXTURES, { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .flatMap(({ name }) => Object.keys(CLIENTS).map((client) => [name, client]));

it('counts a rating of an unknown turn as wrong, and any other outcome as no rating', () => {
  const [right, opposite, unfounded, aborted, unlisted, doubtful] = [
    { outcome: 'success', given: { outcome: 'success' } },
    { outcome: 'success', given: { outcome: 'failure' } },
    { outcome: 'unknown', given: { outcome: 'success' } },
    { outcome: 'failure', given: { outcome: 'aborted' } },
    { outcome: 'failure' },
    { outcome: 'unknown', given: { outcome: 'unknown' } },
  ];

  expect(scoreOf([right, opposite, unfounded, aborted, unlisted, doubtful])).toEqual({
    decided: [right, opposite, aborted, unlisted],
    found: [right],
    missed: [aborted, unlisted],
    rated: [right, opposite, unfounded],
    wrong: [opposite, unfounded],
    unlisted: [unlisted],
  });
});

it.each(cases)('rates the %s turns well enough in the format of %s', async (part, client) => {
  const { found, decided, wrong, rated } = scoreOf(await rate(sessionsIn(FIXTURES + part), client));

  expect(found.length / decided.length).toBeGreaterThanOrEqual(LEAST_FOUND);
  expect(wrong.length / rated.length).toBeLessThanOrEqual(MOST_WRONG);
});
