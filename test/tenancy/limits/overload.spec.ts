import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { jest } from '@jest/globals';
import { Database } from '#libs/infra/platform';
import { eventually, Http, type TestOrg } from '#test/http.js';
import { startOwnServer, type TestServer } from '#test/server.js';
import { skill } from '#test/skills.js';
import { Archives } from '../../../libs/channels/delivery/archives.js';
import { RequestCoalescer } from '../../../libs/channels/delivery/well-known/request-coalescer.js';
import { SkillQueries } from '../../../libs/library/skills/reading/skill-queries.js';
import { Backlog } from '../../../libs/tenancy/limits/domain/backlog.js';

/** How many heavy requests of an org are at work. */
const PLACES = 8;
const FILE = '/skills/tidy/files/SKILL.md';
const HOOK = { hook_event_name: 'UserPromptSubmit', session_id: 's', prompt_id: 'p', prompt: 'Tidy up' };

let server: TestServer;
let org: TestOrg;

async function orgWithSkill(): Promise<TestOrg> {
  const made = await server.createOrg();
  await made.put('/skills/tidy', skill());
  return made;
}

beforeAll(async () => {
  server = await startOwnServer();
});
beforeEach(async () => {
  org = await orgWithSkill();
});
afterEach(() => jest.restoreAllMocks());
afterAll(() => server.stop());

const times = <Result>(count: number, make: () => Result) => Array.from({ length: count }, make);

function gate() {
  let open!: () => void;
  return { opened: new Promise<void>((resolve) => (open = resolve)), open: () => open(), waiting: 0 };
}

/** The org's downloads of a file stay at work until `open`. */
function holdDownloads() {
  const held = gate();
  const queries = server.app.get(SkillQueries);
  const file = queries.file.bind(queries);
  jest.spyOn(queries, 'file').mockImplementation(async (caller, ...rest) => {
    if (caller.orgId === org.id) {
      held.waiting++;
      await held.opened;
    }
    return file(caller, ...rest);
  });
  return held;
}

describe('heavy requests', () => {
  it("are at work a few at a time, and hold up neither hooks, lists nor another org's downloads", async () => {
    const other = await orgWithSkill();
    const held = holdDownloads();
    const downloads = times(40, () => org.get(FILE));
    await eventually(() => expect(held.waiting).toBe(PLACES));

    const small = await Promise.all([org.post('/hooks', HOOK), org.get('/folders'), other.get(FILE)]);
    expect(small.map(({ status }) => status)).toEqual([200, 200, 200]);
    expect(held.waiting).toBe(PLACES);
    held.open();
    expect((await Promise.all(downloads)).map(({ status }) => status)).toEqual(times(40, () => 200));
  });

  it('meet a revocation or a withdrawal that came while they waited', async () => {
    const [leaked, agent] = [await org.as('agent'), await org.as('agent')];
    const held = holdDownloads();
    const ahead = times(PLACES, () => org.get(FILE));
    await eventually(() => expect(held.waiting).toBe(PLACES));
    const joined = jest.spyOn(Backlog.prototype, 'join');
    const waiting = [leaked.get(FILE), agent.get(FILE)];
    await eventually(() => expect(joined).toHaveBeenCalledTimes(2));

    await org.delete(`/keys/${leaked.keyId}`);
    await org.post('/skills/tidy/disable');
    await sleep(60);
    held.open();

    expect((await Promise.all(waiting)).map(({ status }) => status)).toEqual([401, 404]);
    await Promise.all(ahead);
  });

  it("include the public registry's archives, which wait apart from the org's own", async () => {
    await org.post('/skills/tidy/publish', {});
    const registry = new Http(`${org.base}/registry`);
    const { url } = (await registry.get(`/skills/${org.slug}/tidy`)).body;
    const download = () => new Http(url).get('');
    const held = gate();
    const archives = server.app.get(Archives);
    const get = archives.get.bind(archives);
    jest.spyOn(archives, 'get').mockImplementation(async (...args) => {
      held.waiting++;
      await held.opened;
      return get(...args);
    });
    const joined = jest.spyOn(Backlog.prototype, 'join');
    const downloads = times(PLACES + 2, download);
    await eventually(() => expect([joined.mock.calls.length, held.waiting]).toEqual([PLACES + 2, PLACES]));

    expect((await org.get(FILE)).status).toBe(200);
    await org.post('/skills/tidy/disable');
    await sleep(60);
    held.open();
    const statuses = (await Promise.all(downloads)).map(({ status }) => status);
    expect(statuses.sort()).toEqual([...times(PLACES, () => 200), 404, 404]);
  });

  it("give up their places while they wait for the rest of an installer's burst", async () => {
    const link = new Http(`${(await org.post('/links', {})).body.url}/.well-known/agent-skills`);
    const [{ url }] = (await link.get('/index.json')).body.skills;
    const held = gate();
    const gathered = jest.spyOn(RequestCoalescer.prototype, 'add').mockReturnValue(held.opened);
    const downloads = times(3 * PLACES, () => link.get(`/${url}`));
    const placed = jest.spyOn(Backlog.prototype, 'noteWork');
    await eventually(() => expect(gathered).toHaveBeenCalledTimes(downloads.length));
    held.open();
    await Promise.all(downloads);
    // A place that is not given up is taken away after five seconds.
    expect(Math.max(...placed.mock.calls.map(([, ms]) => ms))).toBeLessThan(5000);
  });

  it('give up their places while their clients are slow', async () => {
    const { port, pathname } = new URL(org.base);
    const head = `POST ${pathname}/hive.git/git-upload-pack HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer ${org.apiKey}\r\ncontent-length: 100\r\n\r\n`;
    const worked = jest.spyOn(Backlog.prototype, 'noteWork');
    const sockets: Socket[] = times(2 * PLACES, () => connect(Number(port), '127.0.0.1'));
    try {
      await Promise.all(sockets.map((socket) => once(socket, 'connect').then(() => socket.write(head))));
      await eventually(() => expect(worked).toHaveBeenCalledTimes(sockets.length));
      expect((await org.get(FILE)).status).toBe(200);
    } finally {
      for (const socket of sockets) socket.destroy();
    }
  });

  it('are refused with Retry-After in the form that git shows', async () => {
    await server.operator.patch(`/v1/orgs/${org.slug}/limits`, { requestsPerSecond: 1 });
    const refs = () => org.get('/hive.git/info/refs?service=git-upload-pack', { 'user-agent': 'git/2.47.0' });

    const refused = (await Promise.all(times(5, refs))).find(({ status }) => status === 429);

    expect(refused?.headers.get('content-type')).toContain('text/plain');
    expect(refused?.headers.get('retry-after')).toBe('1');
  });
});

describe("an org's share of the database", () => {
  const ONE = { name: 'one', text: 'SELECT $1::text AS org' };

  it('holds back its single statements too, and no other org', async () => {
    const database = server.app.get(Database);
    const held = gate();
    const holding = times(50, () => database.withOrgConnection(org.id, () => held.opened));
    let isAnswered = false;
    const own = database.call(ONE, [org.id]).then(() => (isAnswered = true));

    expect(await database.call(ONE, ['other'])).toEqual([{ org: 'other' }]);
    expect(isAnswered).toBe(false);
    held.open();
    await Promise.all([...holding, own]);
  });

  it('leaves room for hooks beside its bulk reads', async () => {
    const database = server.app.get(Database);
    const held = gate();
    const reads = times(50, () =>
      database.inBulk(org.id, () => database.withOrgConnection(org.id, () => held.opened)),
    );

    expect((await org.post('/hooks', HOOK)).status).toBe(200);
    held.open();
    await Promise.all(reads);
  });
});
