import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';
import { EMBEDDED_FAULTS, FAULTS } from './faults.js';

export const USAGE =
  'npm run faults -- [--seed <number>] [--faults <number>] [--only <text>] [--no-redis | --embedded]';

function wholeNumber(name, text) {
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new Error(`--${name} must be a whole number, not "${text}".`);
}

/** Throws on wrong usage. */
export function readOptions() {
  const { values } = parseArgs({
    options: {
      seed: { type: 'string', default: String(randomInt(1_000_000)) },
      faults: { type: 'string', default: '50' },
      only: { type: 'string', default: '' },
      'no-redis': { type: 'boolean' },
      embedded: { type: 'boolean' },
    },
  });
  const hasRedis = !values['no-redis'];
  const possible = values.embedded
    ? EMBEDDED_FAULTS
    : FAULTS.filter(({ target }) => hasRedis || target !== 'redis');
  const kinds = possible.filter(({ name }) => name.toLowerCase().includes(values.only.toLowerCase()));
  if (kinds.length === 0)
    throw new Error(`--only must be a part of one of: ${possible.map(({ name }) => name).join(', ')}.`);
  return {
    seed: wholeNumber('seed', values.seed),
    count: wholeNumber('faults', values.faults),
    kinds,
    hasRedis,
    isEmbedded: !!values.embedded,
  };
}
