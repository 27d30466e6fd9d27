// A cached read of one skill, against node:http sending the same response from memory.
import { setTimeout as sleep } from 'node:timers/promises';
import { query } from '../../test/support/services.js';
import { requestJson } from '../support/request.js';
import { cliOf } from '../support/server-process.js';
import { cpuMsOf } from './cost.js';
import { skillText, words } from './generated-skills.js';
import { median, printTable } from './measure.js';
import { withChild, withServerProcess } from './own-process.js';
import { withServices } from './server.js';
import { assertWrk, wrk } from './wrk.js';

const TARGET = 0.45;
const CONNECTIONS = 128;
/** The median SKILL.md of public skills. */
const SKILL_BYTES = 7200;
const SET_BY_NODE = ['date', 'connection', 'keep-alive'];
const SETTINGS = { SKILLHIVE_RATE_LIMIT: '1000000' };

async function upload(org, more) {
  const files = [{ path: 'SKILL.md', content: `${skillText()}${words(2000)}`.slice(0, SKILL_BYTES) }];
  return (await org.send('/skills/typical', 'PUT', { files, ...more })).json();
}

const keyOf = async (org, key) => (await (await org.send('/keys', 'POST', key)).json()).apiKey;

async function plainReader({ createOrg }, name) {
  const org = await createOrg('readers');
  await upload(org);
  return { name, org, token: await keyOf(org, { name: 'agent', role: 'agent' }) };
}

/** A team owns the skill, and a rollout of it is running. */
async function rolloutReaders({ createOrg }) {
  const org = await createOrg('trials');
  await upload(org);
  await org.send('/teams/platform', 'PUT', {});
  await org.send('/skills/typical/owner', 'PUT', { team: 'platform' });
  const { rollout } = await upload(org, { rollout: { steps: [50] } });
  if (rollout.status !== 'running') throw new Error(rollout.message);
  const person = await keyOf(org, { name: 'person', role: 'member' });
  const tokens = {
    "an agent's key": await keyOf(org, { name: 'agent', role: 'agent' }),
    "a team's key": await keyOf(org, { name: 'team', role: 'agent', team: 'platform' }),
    'a device': (await requestJson(`${org.base}/devices`, person, 'POST', { name: 'laptop' })).token,
  };
  return Object.entries(tokens).map(([name, token]) => ({ name: `${name}, in a rollout`, org, token }));
}

async function load({ url, pid }, token, seconds) {
  const before = cpuMsOf(pid);
  const result = await wrk(url, token, { connections: CONNECTIONS, seconds });
  return { ...result, cpuUs: (1000 * (cpuMsOf(pid) - before)) / result.served };
}

async function countedIn(databaseUrl) {
  await sleep(1000);
  return (await query(databaseUrl, 'SELECT coalesce(sum(count), 0)::int AS counted FROM uses'))[0].counted;
}

async function compare(server, askBare, { name, org, token }, { rounds, seconds }) {
  const url = `${org.base}/skills/typical`;
  const sample = await fetch(url, { headers: { authorization: `Bearer ${token}` } });
  const body = Buffer.from(await sample.arrayBuffer());
  const headers = Object.fromEntries([...sample.headers].filter(([name]) => !SET_BY_NODE.includes(name)));
  const bare = await askBare({ headers, body });

  const countedBefore = await countedIn(server.databaseUrl);
  const pairs = [];
  for (let round = 0; round <= rounds; round++) {
    pairs.push({
      bare: await load({ ...bare, url: bare.url + new URL(url).pathname }, token, seconds),
      ours: await load({ url, pid: server.pid }, token, seconds),
    });
  }
  const served = pairs.reduce((sum, { ours }) => sum + ours.served, 0);
  const counted = (await countedIn(server.databaseUrl)) - countedBefore;
  if (counted < served) throw new Error(`Only ${counted} of ${served} downloads were counted.`);

  // The first round warms both up.
  const measured = pairs.slice(1);
  const medianOf = (side, field) => median(measured.map((pair) => pair[side][field]));
  const ratios = measured.map(({ bare, ours }) => ours.rate / bare.rate);
  return {
    reader: name,
    bytes: body.length,
    'requests/s': Math.round(medianOf('ours', 'rate')),
    "node:http's": Math.round(medianOf('bare', 'rate')),
    'p99, ms': medianOf('ours', 'p99').toFixed(1),
    'CPU, µs': medianOf('ours', 'cpuUs').toFixed(1),
    "node:http's, µs": medianOf('bare', 'cpuUs').toFixed(1),
    ratio: median(ratios).toFixed(2),
    range: `${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)}`,
  };
}

export async function run({ small, baseline }) {
  assertWrk();
  const size = small ? { rounds: 3, seconds: 1 } : { rounds: 5, seconds: 3 };
  const rows = [];
  await withServices((services) =>
    withChild('./bare-http.js', async (askBare) => {
      await withServerProcess(services, SETTINGS, async (server) => {
        rows.push(await compare(server, askBare, await plainReader(server, "an agent's key"), size));
        for (const reader of await rolloutReaders(server))
          rows.push(await compare(server, askBare, reader, { ...size, seconds: 1 }));
      });
      if (!baseline) return;
      const other = async (server) =>
        rows.push(await compare(server, askBare, await plainReader(server, 'the other checkout'), size));
      await withServerProcess(services, SETTINGS, other, { cli: cliOf(baseline) });
    }),
  );
  printTable(`GET /skills/:key from wrk, on ${CONNECTIONS} connections (medians of ${size.rounds})`, rows);
  const [{ ratio }] = rows;
  console.log(`An agent's key: ${ratio}; target ${TARGET} or more: ${ratio >= TARGET ? 'met' : 'MISSED'}`);
}
