// The store's append beside a bare INSERT of the same event, on one Postgres with fsync.
import 'reflect-metadata';
import { randomBytes, randomUUID } from 'node:crypto';
import pg from 'pg';
import { Appender } from '../dist/libs/event-store/src/append/appender.js';
import { BatchWriter } from '../dist/libs/event-store/src/append/batch-writer.js';
import { ChainVerifier } from '../dist/libs/event-store/src/index.js';
import { Config, openPlatform } from '../dist/libs/platform/src/index.js';
import { createDatabase, query } from '../test/support/services.js';
import { median, printTable, rateOf } from './measure.js';
import { withServices } from './server.js';

const ROUNDS = 5;
const ROUND_MS = 2000;
const POOL_SIZE = 10;
const CASES = [
  { name: '1 writer', writers: 1, orgs: 1, target: 0.45 },
  { name: '32 writers, 1 org', writers: 32, orgs: 1, target: 0.8 },
  { name: '32 writers, 100 orgs', writers: 32, orgs: 100, target: 0.35 },
];
const text = randomBytes(245).toString('hex');

/** Every append of this aggregate also replaces its stream's catalog row. */
const counter = {
  kind: 'counter',
  section: 'catalog',
  events: { Counted: [] },
  evolve: (count) => count + 1,
  entry: (count) => (count > 0 ? { count } : null),
};

function proposal(name, version, newSlug) {
  const stream = { aggregate: counter, name, version, state: version };
  const events = [{ stream, event: { type: 'Counted', text } }];
  return { actor: 'bench', streams: [stream], events, holds: [], released: [], newSlug };
}

function storeWriter(appender, orgIds) {
  const name = `counter/${randomUUID()}`;
  const versions = new Map();
  return async () => {
    const orgId = orgIds[Math.floor(Math.random() * orgIds.length)];
    const version = versions.get(orgId) ?? 0;
    if (!(await appender.append(orgId, proposal(name, version))))
      throw new Error('An append was not written.');
    versions.set(orgId, version + 1);
  };
}

async function measure({ name, writers, orgs, target }, appender, verifier, pool) {
  const orgIds = Array.from({ length: orgs }, () => randomUUID());
  for (const orgId of orgIds) await appender.append(orgId, proposal('counter/first', 0, orgId));
  const insert = () =>
    pool.query('INSERT INTO bare (org_id, type, data) VALUES ($1, $2, $3)', [
      orgIds[0],
      'Counted',
      JSON.stringify({ text }),
    ]);
  const bareWriters = Array(writers).fill(insert);
  const storeWriters = Array.from({ length: writers }, () => storeWriter(appender, orgIds));

  const rounds = [];
  // The first round warms up.
  for (let round = 0; round <= ROUNDS; round++) {
    const rates = { bare: await rateOf(bareWriters, ROUND_MS), store: await rateOf(storeWriters, ROUND_MS) };
    if (round > 0) rounds.push(rates);
  }
  if (!(await verifier.verify(orgIds[0])).ok) throw new Error('The chain does not verify.');

  const ratios = rounds.map(({ bare, store }) => store / bare);
  return {
    case: name,
    'INSERT/s': Math.round(median(rounds.map(({ bare }) => bare))),
    'appends/s': Math.round(median(rounds.map(({ store }) => store))),
    ratio: median(ratios).toFixed(2),
    range: `${Math.min(...ratios).toFixed(2)}-${Math.max(...ratios).toFixed(2)}`,
    target,
    met: median(ratios) >= target ? 'yes' : 'NO',
  };
}

export const run = () => withServices(measureAll);

async function measureAll(services) {
  const { url, drop } = await createDatabase(services.databaseUrl);
  const env = {
    SKILLHIVE_DATABASE_URL: url,
    SKILLHIVE_SECRET_KEY: randomUUID(),
    SKILLHIVE_DATABASE_POOL: String(POOL_SIZE),
  };
  const { database, secrets, clock, close } = await openPlatform(new Config(env));
  const pool = new pg.Pool({ connectionString: url, max: POOL_SIZE }).on('error', () => {});
  try {
    const [settings] = await query(
      url,
      `SELECT current_setting('server_version') AS version, current_setting('fsync') AS fsync, current_setting('synchronous_commit') AS sync`,
    );
    await query(url, 'CREATE TABLE bare (id bigserial PRIMARY KEY, org_id uuid, type text, data text)');
    const appender = new Appender(new BatchWriter(database, secrets, clock));
    const rows = [];
    for (const each of CASES)
      rows.push(await measure(each, appender, new ChainVerifier(database, secrets), pool));
    const server = `Postgres ${settings.version.split(' ')[0]}, fsync ${settings.fsync}, synchronous_commit ${settings.sync}`;
    printTable(
      `Appends of a 500-byte event and a catalog row (${server}; median of ${ROUNDS} interleaved rounds)`,
      rows,
    );
  } finally {
    await pool.end();
    await close();
    await drop();
  }
}
