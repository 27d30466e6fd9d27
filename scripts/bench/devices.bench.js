// A company's laptops: what their reports cost, how quick the reads about them are, and what Postgres stores.
import { createHash } from 'node:crypto';
import { query } from '../../test/support/services.js';
import { requestJson } from '../support/request.js';
import { orgOfSize } from './generated-skills.js';
import { median, printTable, timed } from './measure.js';
import { withServer, withServices } from './server.js';

const AGENTS = ['claude-code', 'codex', 'cursor'];
const SKILLS = 400;
const UPDATES = 5;
const READS = 7;

const STORED_BYTES = `
  SELECT sum(pg_total_relation_size(oid))::int AS bytes FROM pg_class WHERE relkind = 'r' AND relname LIKE 'device%'`;

const reportOf = (digests) => ({
  agents: AGENTS,
  platform: 'linux',
  client: { version: '1.0.0' },
  spool: { waiting: 0, dropped: 0 },
  copiesDigest: createHash('sha256').update(digests.join()).digest('hex'),
  copies: AGENTS.flatMap((agent) => digests.map((digest) => ({ agent, place: 'skills', digest }))),
});

async function measure(server, count) {
  const org = await orgOfSize(server, SKILLS);
  const base = `${server.url}/v1/orgs/${org.id}`;
  const call = (path, method, body) => requestJson(base + path, org.apiKey, method, body);
  const devices = [];
  for (let number = 0; number < count; number++) {
    const { apiKey } = await call('/keys', 'POST', { name: `person-${number}`, role: 'member' });
    devices.push(await requestJson(`${base}/devices`, apiKey, 'POST', { name: `laptop-${number}` }));
  }
  const served = async () => (await call('/folders')).items.map(({ digest }) => digest);

  const rows = [];
  const note = (what, times) => rows.push({ what, 'median, ms': median(times).toFixed(1) });
  async function reportAll(digestsOf, without) {
    const times = [];
    for (const [number, { id, token }] of devices.entries()) {
      const body = { ...reportOf(digestsOf(number)), ...without };
      const send = async () => {
        const { needsCopies } = await requestJson(`${base}/devices/${id}/report`, token, 'PUT', body);
        if (needsCopies) throw new Error('The hash of unchanged copies was not accepted.');
      };
      times.push(await timed(send));
    }
    return times;
  }
  async function read(what, path) {
    const times = [];
    for (let turn = 0; turn < READS; turn++) times.push(await timed(() => call(path)));
    note(what, times);
  }

  let digests = await served();
  note('a first report', await reportAll(() => digests));
  note('an unchanged report', await reportAll(() => digests));
  note('the same, by its hash', await reportAll(() => digests, { copies: undefined }));
  const changed = [];
  for (let update = 0; update < UPDATES; update++) {
    const content = `---\ndescription: Sorts log files.\n---\nStep ${update}.\n`;
    await call('/skills/skill-7', 'PUT', { files: [{ path: 'SKILL.md', content }], force: true });
    digests = await served();
    changed.push(...(await reportAll(() => digests)));
  }
  note('a report after an update', changed);
  const version = UPDATES + 1;
  await call('/skills/skill-7/recall', 'POST', { version, reason: 'For the benchmark.' });
  await read('100 devices', '/devices');
  await read('100 devices, of those behind', '/devices?behind=true');
  await read('one device', `/devices/${devices[0].id}`);
  await read("a version's exposure", `/skills/skill-7/exposure?version=${version}`);
  await read('an incident report', `/skills/skill-7/incident?version=${version - 1}`);
  const { outstanding } = await call(`/skills/skill-7/exposure?version=${version}`);
  if (outstanding !== count) throw new Error(`${outstanding} of ${count} devices are outstanding.`);
  const [{ bytes }] = await query(server.databaseUrl, STORED_BYTES);

  const lacks = (device, index) => index === device % SKILLS || index === Math.floor(device / SKILLS);
  await reportAll((device) => digests.filter((_, index) => !lacks(device, index)));
  await read('100 of those behind, when all differ', '/devices?behind=true');

  printTable(`${count} devices, each with ${SKILLS} skills for 3 agents (HTTP on loopback, Postgres)`, rows);
  console.log(
    `Stored after ${UPDATES} updates, with indexes and before any vacuum: ${(bytes / 1e6).toFixed(1)} MB`,
  );
}

export function run({ small }) {
  return withServices((services) =>
    withServer(services, { role: 'api' }, (server) => measure(server, small ? 20 : 500)),
  );
}
