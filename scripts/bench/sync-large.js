// A hundred agents fetch one large skill from a server that has just started, while another org reads.
import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';
import { skillText } from './generated-skills.js';
import { p95, timed } from './measure.js';
import { withChild, withServerProcess } from './own-process.js';

const PNG = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1');
const PAUSE_MS = 10;
const WARM_UP_READS = 1000;
const IDLE_MS = 2000;

async function readsDuring(read, work) {
  let isDone = false;
  const result = work().finally(() => (isDone = true));
  const times = [];
  while (!isDone) {
    times.push(await timed(read));
    await sleep(PAUSE_MS);
  }
  return { p95: p95(times), result: await result };
}

async function measure(server, { agents, bytes }) {
  const [org, other] = [await server.createOrg('large'), await server.createOrg('other')];
  const skill = { path: 'SKILL.md', content: skillText() };
  const image = Buffer.concat([PNG, randomBytes(bytes - PNG.length)]);
  const files = [skill, { path: 'chart.png', content: image.toString('base64'), encoding: 'base64' }];
  await other.call('/skills/small', 'PUT', { files: [skill] });
  await org.call('/skills/large', 'PUT', { files });
  const served = JSON.parse(await org.call('/folders')).items.find(({ key }) => key === 'large');
  if (!served) throw new Error('The large skill is not served.');
  const { key, digest } = served;
  const tokens = [];
  while (tokens.length < agents) {
    const name = `agent-${tokens.length}`;
    tokens.push(JSON.parse(await org.call('/keys', 'POST', { name, role: 'agent', agentId: name })).apiKey);
  }
  const routes = {
    archive: {
      call: ['/folders/archive', 'POST', { items: [{ key, digest }] }],
      holdsImage: (body) => gunzipSync(body).includes(image),
    },
    JSON: {
      call: [`/folders/${key}/${digest}`],
      holdsImage: (body) => JSON.parse(body).files.some(({ content }) => content === files[1].content),
    },
  };

  const rows = [];
  for (const [route, { call, holdsImage }] of Object.entries(routes)) {
    await server.restart();
    const read = () => other.call('/skills/small');
    for (let turn = 0; turn < WARM_UP_READS; turn++) await read();
    const calls = tokens.map((token) => ({ url: org.base + call[0], token, body: JSON.stringify(call[2]) }));
    const [idle, busy] = await withChild('./downloaders.js', async (ask) => [
      await server.costOf(() => readsDuring(read, () => ask([]).then(() => sleep(IDLE_MS)))),
      await server.costOf(() => readsDuring(read, () => ask(calls))),
    ]);
    const whole = Buffer.from(await (await org.send(...call)).arrayBuffer());
    if (!holdsImage(whole)) throw new Error(`The ${route} lacks the skill's image.`);
    const failed = busy.result.result.filter((length) => length !== whole.length).length;
    rows.push({ route, failed, idle, busy });
  }
  return rows;
}

export const largeSkillOn = (services, size) =>
  withServerProcess(services, {}, (server) => measure(server, size));
