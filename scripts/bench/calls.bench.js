// What every call costs the server and Postgres, in a small org and in one ten times larger. The worst come first.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chunks } from '../../dist/libs/shared/kernel/index.js';
import { query } from '../../test/support/services.js';
import { agentCalls, consoleCalls, programCalls } from './calls/clients.js';
import { companyOf, skillsFrom } from './calls/company.js';
import { restCalls, routesOf } from './calls/rest.js';
import { printTable } from './measure.js';
import { withServerProcess } from './own-process.js';
import { withServices } from './server.js';

const CALLS_PER_RESTART = 16;
const WARM_MS = 60;
const MOST_REPEATS = 30;
const WORST = 15;
const STATES = ['cold', 'warm', 'changed'];

/** The cost of one call, as the mean of as many as fit into `WARM_MS`. */
async function costOfOne(server, work, most = 1) {
  let times = 0;
  const { cpuMs, statements, bytes, peakMb, startMb } = await server.costOf(async () => {
    const start = performance.now();
    do await work();
    while (++times < most && performance.now() - start < WARM_MS);
  });
  return { ms: cpuMs / times, sql: statements / times, kb: bytes / times / 1000, mb: peakMb - startMb };
}

/** Cold is the first call since a restart. Changed is the first since one skill got a new version. */
async function measure(server, company, { run, times = MOST_REPEATS }) {
  const work = () => run(company);
  const cold = await costOfOne(server, work);
  const warm = await costOfOne(server, work, times);
  await company.change(9);
  return { cold, warm, changed: await costOfOne(server, work) };
}

async function measureAll(server, companies, calls) {
  const [rows, failures] = [[], []];
  const load = { name: "an org's first request", run: ({ call }) => call('/skills/skill-0') };
  for (const [at, some] of [...chunks(calls, CALLS_PER_RESTART)].entries()) {
    await server.restart({}, { role: 'api' });
    // It loads the org's catalog. That has a row of its own, and is no part of the other cold figures.
    if (at > 0) for (const company of companies) await load.run(company);
    for (const call of at > 0 ? some : [load, ...some]) {
      try {
        const small = await measure(server, companies[0], call);
        rows.push({ name: call.name, small, large: await measure(server, companies[1], call) });
      } catch (error) {
        failures.push(`${call.name}: ${error.message}`);
      }
    }
  }
  return { rows, failures };
}

const shown = (value) => (value < 10 ? +value.toFixed(1) : Math.round(value));

function lineOf({ name, small, large }) {
  const both = (state, field) => `${shown(small[state][field])} / ${shown(large[state][field])}`;
  return {
    call: name,
    ...Object.fromEntries(STATES.map((state) => [`${state} ms`, both(state, 'ms')])),
    ...Object.fromEntries(STATES.map((state) => [`${state} SQL`, both(state, 'sql')])),
    kB: both('warm', 'kb'),
    '+MB': Math.max(...STATES.map((state) => large[state].mb)),
  };
}

/** The milliseconds that the larger answer does not explain. */
const unexplained = (state) => (row) => {
  const [small, large] = [row.small[state], row.large[state]];
  return large.ms - small.ms * Math.max(1, large.kb / small.kb);
};

/** Each gives a row's gap, and has the least that is worth showing. */
const GAPS = {
  'Dearest when warm': [({ large }) => large.warm.ms, 5],
  'Dearest when cold': [({ large }) => large.cold.ms, 100],
  'Growing faster than its answer, when warm': [unexplained('warm'), 3],
  'Growing faster than its answer, after a change': [unexplained('changed'), 10],
  'More statements in the larger org': [
    ({ small, large }) => Math.max(...STATES.map((state) => large[state].sql - small[state].sql)),
    5,
  ],
};

function print(rows, missing) {
  for (const [title, [gapOf, least]] of Object.entries(GAPS)) {
    const worst = rows.filter((row) => gapOf(row) >= least).sort((left, right) => gapOf(right) - gapOf(left));
    if (worst.length > 0) printTable(`${title} (${worst.length} calls)`, worst.slice(0, WORST).map(lineOf));
  }
  printTable(`All ${rows.length} calls`, rows.map(lineOf));
  console.log(`\nNot called by name (${missing.length} routes): ${missing.join(', ')}`);
}

async function runOn(server, home, { small, corpus, output }) {
  const filesOf = skillsFrom(corpus);
  const companies = [];
  for (const skills of small ? [100, 1000] : [500, 5000])
    companies.push(await companyOf(server, skills, filesOf));
  await query(server.databaseUrl, 'VACUUM ANALYZE');

  const routes = await routesOf(server);
  const pages = await consoleCalls(server, companies);
  const others = [...agentCalls, ...programCalls(server, home), ...pages];
  const covered = new Set(others.map(({ route }) => route));
  const calls = [...others, ...restCalls(server, routes, companies[0], covered)];
  const { rows, failures } = await measureAll(server, companies, calls);

  const [from, to] = companies.map(({ skills }) => skills);
  console.log(
    `\nEach cell has an org of ${from} skills / one of ${to}. Milliseconds are CPU, with Postgres.`,
  );
  if (pages.length === 0) console.log("The console's pages are skipped: they need Chromium.");
  print(
    rows,
    routes.map(({ name }) => name).filter((name) => !covered.has(name)),
  );
  if (output) {
    mkdirSync(output, { recursive: true });
    writeFileSync(join(output, 'calls.json'), JSON.stringify(rows));
  }
  if (failures.length > 0) throw new Error(`These calls failed:\n${failures.join('\n')}`);
}

export async function run(options) {
  const home = mkdtempSync(join(tmpdir(), 'skillhive-calls-'));
  try {
    await withServices((services) =>
      withServerProcess(services, {}, (server) => runOn(server, home, options)),
    );
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
