import { execFileSync } from 'node:child_process';
import { jest } from '@jest/globals';
import { fromBuffer } from 'yauzl';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { sha256 } from '#libs/shared/kernel';
import { Log } from '#libs/infra/platform';
import { ServedSkills } from '#libs/library/skills';
import { sharedServer, startOwnServer } from '#test/server.js';
import { Http, type TestOrg } from '#test/http.js';
import { BUILTIN_KEYS, skill } from '#test/skills.js';
import { describeOnServers } from '#test/storage.js';
import { Cli } from '../../cli/cli.js';
import { addUnservedSkills, GitClient } from './git-client.js';

const FOLDER = '/.well-known/agent-skills';
const INDEX = `${FOLDER}/index.json`;
const DAY_MS = 24 * 3600_000;

const git = new GitClient();
const server = await sharedServer();
let org: TestOrg;
afterAll(() => git.remove());
beforeEach(async () => void (org = await server.createOrg()));
afterEach(() => void jest.restoreAllMocks());

async function createLink(request?: object) {
  const { status, body } = await org.post('/links', request);
  expect(status).toBe(201);
  return Object.assign(new Http(body.url), { id: body.id, secret: body.url.split('/').at(-1) });
}

const indexOf = async (who: Http, path = '') => (await who.get(path + INDEX)).body.skills;
const entryOf = async (who: Http, key: string) => (await indexOf(who)).find(({ name }) => name === key);
const ownNames = async (who: Http, path?: string) =>
  (await indexOf(who, path)).map(({ name }) => name).filter((name) => !BUILTIN_KEYS.includes(name));

async function unzip(bytes: Buffer) {
  const zip = await promisify(fromBuffer)(bytes, { lazyEntries: true });
  const files = {};
  for await (const entry of zip.eachEntry()) {
    const text = (await buffer(await zip.openReadStreamPromise(entry))).toString();
    files[entry.fileName] = { text, mode: (entry.externalFileAttributes >>> 16) & 0o777 };
  }
  return files;
}

describe('a link', () => {
  it('is shown once, lasts 90 days, and ends when it is revoked', async () => {
    const link = await createLink({ project: 'web' });
    const [listed] = await org.items('/links');
    expect(listed).toEqual({
      id: link.id,
      name: null,
      project: 'web',
      profile: null,
      expiresAt: expect.any(String),
      createdAt: expect.any(String),
    });
    expect((Date.parse(listed.expiresAt) - Date.parse(listed.createdAt)) / DAY_MS).toBeCloseTo(90);
    expect((await link.get(INDEX)).status).toBe(200);

    expect((await org.delete(`/links/${link.id}`, { 'if-match': '"stale"' })).status).toBe(412);
    const etag = (await org.get(`/links/${link.id}`)).headers.get('etag');
    expect((await org.delete(`/links/${link.id}`, { 'if-match': etag })).status).toBe(200);
    expect((await org.delete(`/links/${link.id}`)).status).toBe(200);
    expect((await link.get(INDEX)).status).toBe(404);
    await expect(git.clone(link.base)).rejects.toThrow(/unknown or revoked/);
    expect(await org.items('/links')).toEqual([]);
    expect((await org.items('/events')).slice(-2).map(({ type }) => type)).toEqual([
      'LinkCreated',
      'LinkRevoked',
    ]);
  });

  it('expires', async () => {
    expect((await org.post('/links', { expiresAt: '2020-01-01T00:00:00Z' })).status).toBe(400);
    const link = await createLink({
      expiresAt: new Date(server.clock.now().getTime() + DAY_MS).toISOString(),
    });
    expect((await link.get(INDEX)).status).toBe(200);
    server.clock.advance(DAY_MS);
    expect((await link.get(INDEX)).body).toMatchObject({
      status: 404,
      detail: expect.stringContaining('expired'),
    });
  });

  it("is no key, a key is no link, and only its own org's owners manage it", async () => {
    const link = await createLink();
    expect((await new Http(org.base, link.secret).get(INDEX)).status).toBe(401);
    expect((await new Http(`${server.url}/d/${org.apiKey}`).get(INDEX)).status).toBe(404);
    expect((await (await server.createOrg()).delete(`/links/${link.id}`)).status).toBe(404);
    expect((await (await org.as('author')).post('/links', {})).status).toBe(403);
    expect((await (await org.as({ permissions: ['org.admin'] })).post('/links', {})).status).toBe(403);
  });

  it('leaves its token in no event, table, error or log', async () => {
    const logged = jest.spyOn(server.app.get(Log), 'error').mockImplementation(() => undefined);
    const link = await createLink();
    jest.spyOn(server.app.get(ServedSkills), 'view').mockRejectedValueOnce(new Error('Unforeseen.'));
    const failures = [];
    for (const path of [INDEX, '', '/nothing', '/%ff', `${FOLDER}/x/y.zip`, '/hive.git/info/refs'])
      failures.push(await link.get(path));
    failures.push(await org.delete(`/links/${link.secret}`));
    expect(failures.map(({ status }) => status)).toEqual([500, 404, 404, 400, 404, 403, 404]);
    expect(logged).toHaveBeenCalledTimes(1);
    const stored = [await server.sql('SELECT * FROM events'), await server.sql('SELECT * FROM catalog')];
    expect(JSON.stringify([failures.map(({ text }) => text), logged.mock.calls, stored])).not.toContain(
      link.secret,
    );
  });

  it('serves its own view alone, by index and by git', async () => {
    await addUnservedSkills(org);
    await org.put('/skills/ours?project=web', skill());
    const link = await createLink({ project: 'web' });
    const { body } = await link.get(`${INDEX}?project=other`);
    expect(body.skills.map(({ name }) => name)).toEqual([...BUILTIN_KEYS, 'ours', 'tidy'].sort());
    expect((await git.clone(link.base)).names()).toEqual([...BUILTIN_KEYS, 'ours', 'tidy'].sort());
    expect((await link.get(`${FOLDER}/${(await entryOf(link, 'tidy')).url}`)).text).toContain('Good.');
    const theirs = await entryOf(await createLink({ project: 'other' }), 'theirs');
    expect((await link.get(`${FOLDER}/${theirs.url}`)).status).toBe(404);
  });

  it('is made, listed and revoked from the CLI', async () => {
    const cli = new Cli({ SKILLHIVE_URL: server.url, SKILLHIVE_ORG: org.slug, SKILLHIVE_TOKEN: org.apiKey });
    try {
      const { id, url } = await cli.json('link create --project web');
      expect(await cli.ok('link list')).toMatch(new RegExp(`${id} +web`));
      const mistaken = await cli.run(`link revoke ${url} --yes`);
      expect([mistaken.code, mistaken.stderr.includes(url)]).toEqual([1, false]);
      await cli.ok(`link revoke ${id} --yes`);
      expect((await new Http(url).get(INDEX)).status).toBe(404);
    } finally {
      cli.remove();
    }
  });
});

describe('the well-known index', () => {
  it('names archives by their digest, and counts their downloads for the link', async () => {
    const script = { path: 'scripts/数.sh', content: 'wc -l\n', executable: true };
    await org.put('/skills/tidy', skill('Sort.', `description: ${'語'.repeat(1200)}`, script));
    const link = await createLink();
    expect((await link.get(INDEX)).body.$schema).toBe(
      'https://schemas.agentskills.io/discovery/0.2.0/schema.json',
    );
    const entry = await entryOf(link, 'tidy');
    const { bytes } = await link.get(`${FOLDER}/${entry.url}`, { 'x-agent-id': 'someone-else' });
    const description = `${'語'.repeat(1023)}…`;
    expect(entry).toEqual({
      name: 'tidy',
      description,
      type: 'archive',
      url: `tidy/${sha256(bytes)}.zip`,
      digest: `sha256:${sha256(bytes)}`,
    });
    expect(await unzip(bytes)).toEqual({
      'SKILL.md': { text: `---\nname: tidy\ndescription: ${description}\n---\nSort.\n`, mode: 0o644 },
      'scripts/数.sh': { text: 'wc -l\n', mode: 0o755 },
    });
    await org.drain();
    expect((await org.get('/skills/tidy/exposure')).body).toMatchObject({
      items: [],
      downloads: [{ agentId: `link:${link.id}`, channels: ['well-known'], downloads: 1 }],
    });
  });

  it('answers 404 for the archive of a version that was replaced, recalled or disabled', async () => {
    const link = await createLink();
    const urls = [];
    const statuses = () => Promise.all(urls.map(async (url) => (await link.get(`${FOLDER}/${url}`)).status));
    for (const body of ['One.', 'Two.']) {
      await org.put('/skills/tidy', skill(body));
      urls.push((await entryOf(link, 'tidy')).url);
    }
    expect(await statuses()).toEqual([404, 200]);
    await org.post('/skills/tidy/recall', { version: 2, reason: 'Harmful.' });
    expect(await statuses()).toEqual([200, 404]);
    await org.post('/skills/tidy/disable');
    expect(await statuses()).toEqual([404, 404]);
  });

  it("is served to a key below an org and a project, and never at the host's root", async () => {
    await org.put('/skills/ours?project=web', skill());
    const agent = await org.as('agent');
    expect([await ownNames(agent), await ownNames(agent, '/projects/web')]).toEqual([[], ['ours']]);
    expect((await new Http(org.base).get(INDEX)).status).toBe(401);
    const etag = (await agent.get(INDEX)).headers.get('etag');
    expect((await agent.get(INDEX, { 'if-none-match': etag })).status).toBe(304);
    for (const path of [INDEX, '/.well-known/skills/index.json'])
      expect((await new Http(server.url).get(path)).status).toBe(404);
  });

  it('has the same archives in every time zone, today as ever', () => {
    const module = new URL('../../../dist/libs/channels/delivery/well-known/zip.js', import.meta.url);
    const program = `const { reproducibleZip } = await import('${module}');
      const bytes = Buffer.from('Sort.');
      process.stdout.write(...(await reproducibleZip([{ path: 'SKILL.md', bytes, size: 5, chunks: () => [bytes] }])));`;
    for (const TZ of ['UTC', 'Pacific/Kiritimati', 'America/St_Johns']) {
      const zip = execFileSync(process.execPath, ['--input-type=module', '-e', program], { env: { TZ } });
      expect(sha256(zip)).toBe('9ba9df3ec93b3026d0114e305c274077fe5254f91e5194f5571a36ae27efdffe');
    }
  });
});

describeOnServers('two nodes', () => {
  it("serve each other's archives, and both refuse a link as soon as it is revoked", async () => {
    const second = await startOwnServer({ storage: server.storage, role: 'api' });
    try {
      const link = await createLink();
      const there = new Http(`${second.url}/d/${link.secret}`);
      const [{ url, digest }] = await indexOf(link);
      expect(`sha256:${sha256((await there.get(`${FOLDER}/${url}`)).bytes)}`).toBe(digest);
      await org.delete(`/links/${link.id}`);
      expect([(await there.get(INDEX)).status, (await there.get(`${FOLDER}/${url}`)).status]).toEqual([
        404, 404,
      ]);
    } finally {
      await second.stop();
    }
  });
});
