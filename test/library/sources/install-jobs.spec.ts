import { SkillhiveClient } from '#libs/shared/client';
import { Refusal } from '#libs/shared/kernel';
import { Resealing } from '#libs/infra/event-store';
import { Secrets } from '#libs/infra/platform';
import { Installer } from '#libs/library/skills';
import { zipOf } from '#test/archives.js';
import { GitServer, type TestRepository } from '#test/git-server.js';
import { sharedServer, startOwnServer } from '#test/server.js';
import { eventually, type TestOrg } from '#test/http.js';
import { blockedSkill, skillText } from '#test/skills.js';
import { InstallWorker } from '../../../libs/library/sources/jobs/install-worker.js';

const server = await sharedServer();
let git: GitServer;
let org: TestOrg;
let repo: TestRepository;

beforeAll(async () => {
  git = await GitServer.start();
  server.allowFetch(git.host);
});
afterAll(() => git.stop());
beforeEach(async () => {
  org = await server.createOrg();
  repo = git.repository(org.slug);
  repo.commit(Object.fromEntries([...'abc'].map((key) => [`${key}/SKILL.md`, skillText(`Skill ${key}.`)])));
});

const start = async (by = org, source = repo.url) => (await by.post('/installs', { source })).body;
const read = async ({ id }, by = org) => (await by.get(`/installs/${id}`)).body;
const finished = async (job, by = org) => {
  await by.drain();
  return read(job, by);
};

/** Runs `step` in place of the wait before the org's skill `b` is installed, once. */
function beforeSkillB(step: () => Promise<unknown>) {
  const installer = server.app.get(Installer);
  const prepare = installer.prepare.bind(installer);
  let isDone = false;
  const spy = import.meta.jest
    .spyOn(installer, 'prepare')
    .mockImplementation(async (caller, key, ...rest) => {
      if (caller.orgId === org.id && key === 'b' && !isDone) {
        isDone = true;
        await step();
      }
      return prepare(caller, key, ...rest);
    });
  spies.push({ spy, wasReached: () => isDone });
}
const spies = [];
afterEach(() => {
  for (const { spy, wasReached } of spies.splice(0)) {
    spy.mockRestore();
    expect(wasReached()).toBe(true);
  }
});

it('answers at once, and ends with the receipt of the synchronous call', async () => {
  const { status, body: job } = await org.post('/installs?project=web', { source: repo.url });
  expect([status, job]).toMatchObject([202, { state: 'queued', total: null, receipt: null }]);
  const ended = await finished(job);
  expect(ended).toMatchObject({ state: 'succeeded', done: 3, total: 3 });

  const other = await server.createOrg();
  const { body: receipt } = await other.post('/skills?project=web', { source: repo.url });
  expect(ended.receipt).toEqual({ ...receipt, position: expect.any(Number) });
  expect((await org.get('/skills/a?project=web')).body.scope).toBe('project:web');
  expect((await read(job, await org.as('owner'))).code).toBe('not_found');

  server.clock.advance(24 * 3600_000 + 1000);
  expect((await finished(job)).code).toBe('not_found');
});

it('gives a client that comes back the job that is under way, unless the source has changed', async () => {
  const job = await start();
  expect((await start()).id).toBe(job.id);
  repo.commit({ 'a/SKILL.md': skillText('Newer.') });
  const later = await start();
  expect(later.id).not.toBe(job.id);
  expect((await finished(later)).state).toBe('succeeded');
  expect((await org.get('/skills/a')).body.body).toContain('Newer.');
});

it('ends with the files that were sent last, though an earlier job has the same', async () => {
  const [first, second] = await Promise.all(
    ['First.', 'Second.'].map((body) => zipOf({ 'a/SKILL.md': skillText(body) })),
  );
  for (const archive of [first, second, first]) await org.post('/installs/archives?name=team.zip', archive);
  await org.drain();
  expect((await org.get('/skills/a')).body).toMatchObject({
    version: 3,
    body: expect.stringContaining('First.'),
  });
});

it('starts waiting jobs as places come free, without a sweep', async () => {
  const archive = await zipOf({ 'a/SKILL.md': skillText() });
  for (const project of 'abcdef')
    await org.post(`/installs/archives?name=${project}.zip&project=${project}`, archive);
  const worker = server.app.get(InstallWorker);
  await worker.step(org.id);
  while ((await worker.tasks.ended({ orgId: org.id })).length > 0);
  expect(
    await server.sql('SELECT FROM install_jobs WHERE org_id = $1 AND ended_at IS NULL', [org.id]),
  ).toEqual([]);
});

it('keeps results and waiting archives through a rotation of the secret key', async () => {
  const own = await startOwnServer({ env: { SKILLHIVE_SECRET_KEY: 'o'.repeat(64) } });
  try {
    const owner = await own.createOrg();
    const archive = await zipOf({ 'a/SKILL.md': skillText() });
    const upload = async (project: string) =>
      (await owner.post(`/installs/archives?project=${project}`, archive)).body;
    const ended = await finished(await upload('a'), owner);
    const waiting = await upload('b');

    const [secrets, next] = [own.app.get(Secrets), 'n'.repeat(64)];
    secrets.replaceKeys(next, ['o'.repeat(64)]);
    await own.app.get(Resealing).reseal({ orgId: owner.id, actor: 'operator' });
    secrets.replaceKeys(next, []);

    expect(await read(ended, owner)).toEqual(ended);
    expect((await finished(waiting, owner)).state).toBe('succeeded');
  } finally {
    await own.stop();
  }
});

it('starts one job for one Idempotency-Key', async () => {
  const send = async (source: string) =>
    (await org.post('/installs', { source }, { 'idempotency-key': 'k' })).body;
  const job = await finished(await send(repo.url));
  expect(await send(repo.url)).toEqual(job);
  expect((await send(`${repo.url}//a`)).code).toBe('idempotency_mismatch');
});

it('tells a slip at once, and a refusal as its problem', async () => {
  expect((await start(org, `${repo.url}#gone`)).code).toBe('ref_not_found');
  expect((await start(org, repo.url.replace('//', '//ci:plum@'))).code).toBe('url_credentials_forbidden');
  repo.commit({ 'a/SKILL.md': blockedSkill().files[0].content });
  const job = await start(org, `${repo.url.replace('//', '//plum@')}//a`);
  expect(await finished(job)).toMatchObject({
    state: 'failed',
    source: `${repo.url}//a`,
    problem: { code: 'audit_blocked', audit: { verdict: 'block' } },
  });
});

it('shows its progress, and holds up no other org', async () => {
  const { promise: released, resolve: release } = deferred();
  beforeSkillB(() => released);
  const job = await start();
  const draining = org.drain();
  try {
    await eventually(async () => expect(await read(job)).toMatchObject({ state: 'installing', total: 3 }));
    expect((await read(job)).done).toBeLessThan(3);
    const other = await server.createOrg();
    expect((await finished(await start(other), other)).state).toBe('succeeded');
  } finally {
    release();
    await draining;
  }
  expect((await read(job)).state).toBe('succeeded');
});

function deferred() {
  let resolve: () => void;
  return { promise: new Promise<void>((done) => (resolve = done)), resolve };
}

it('goes on after a failure, and installs nothing twice', async () => {
  beforeSkillB(() => Promise.reject(new Error('A fault that passes.')));
  const job = await start();
  await org.drain();
  server.clock.advance(60_000);
  expect((await finished(job)).receipt.items).toMatchObject(Array(3).fill({ version: 1, change: 'created' }));
});

it('runs again after an outage, and skips no skill for it', async () => {
  beforeSkillB(() => Promise.reject(new Refusal('unavailable', 'The org is being restored.')));
  const job = await start();
  await org.drain();
  server.clock.advance(60_000);
  expect((await finished(job)).receipt).toMatchObject({
    items: [...'abc'].map((key) => ({ key })),
    skipped: [],
  });
});

it('writes no more once its key is revoked', async () => {
  const author = await org.as('author');
  beforeSkillB(() => org.delete(`/keys/${author.keyId}`));
  const { id } = await start(author);
  await org.drain();
  for (const key of ['b', 'c']) expect((await org.get(`/skills/${key}`)).status).toBe(404);
  expect(
    await server.sql('SELECT FROM install_jobs WHERE id = $1 AND ended_at IS NOT NULL', [id]),
  ).toHaveLength(1);
});

it('gives up on a source that keeps killing its worker', async () => {
  const job = await start();
  await server.sql('UPDATE install_jobs SET attempts = 5 WHERE id = $1', [job.id]);
  expect((await finished(job)).problem.detail).toContain('cut off 5 times');
});

it('keeps an archive encrypted, and only until its job ends', async () => {
  const noise = Buffer.from(
    Array.from({ length: 40_000 }, () => crypto.randomUUID() + crypto.randomUUID()).join('\n'),
  );
  const archive = await zipOf({ 'notes/SKILL.md': skillText(), 'noise.txt': noise });
  const { body: job } = await org.post('/installs/archives?name=team.zip', archive);
  const stored = () =>
    server.sql('SELECT sealed FROM install_uploads WHERE job_id = $1 ORDER BY part', [job.id]);
  const [first, second] = await stored();
  expect(second).toBeDefined();
  expect(first.sealed).not.toContain(Buffer.from(archive).toString('base64', 0, 30));

  expect((await finished(job)).receipt.items).toMatchObject([{ key: 'notes', state: 'active' }]);
  expect((await org.get('/skills/notes')).body.source).toBe('local:team.zip//notes');
  expect(await stored()).toEqual([]);
});

it('is done for a client that waits, though no worker runs', async () => {
  const { installs } = new SkillhiveClient({ url: server.url, token: org.apiKey }).org(org.slug);
  const job = await installs.start({ source: `${repo.url}//a` });
  server.clock.advance(3000);
  expect(await installs.wait(job)).toMatchObject({ key: 'a', change: 'created' });
});
