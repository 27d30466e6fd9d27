import { DAY_MS, HOUR_MS } from '#libs/shared/kernel';
import type { TestOrg } from '#test/http.js';
import { sharedServer } from '#test/server.js';
import { skillText } from '#test/skills.js';
import { install, laptopOf, recall } from '../../library/holdings/laptops.js';

const server = await sharedServer();
let org: TestOrg;
let laptop: Awaited<ReturnType<typeof laptopOf>>;
let old: string;

beforeEach(async () => {
  org = await server.createOrg();
  old = await install(org, 'tidy', 'One.');
  await install(org, 'tidy', 'Two.');
  laptop = await laptopOf(await org.as('member'));
});

const timeIn = (ms = 0) => new Date(server.clock.now().getTime() + ms).toISOString();
const loads = () => org.items('/skills/tidy/exposure');

/** Of the unknown version, and then of each. */
async function runsByVersion() {
  const { unknownVersion, items } = (await org.get('/skills/tidy/outcomes')).body;
  return [unknownVersion, ...items].map(({ runs }) => runs);
}

describe("a run's digest", () => {
  it('gives the version, though that was replaced and recalled, and whatever else the run says', async () => {
    await recall(org, 1);
    await laptop.ran({ digest: old });
    await laptop.ran({ digest: old, key: 'my-copy', version: 2 });
    expect([await runsByVersion(), await loads()]).toEqual([[0, 2, 0], []]);
  });

  it("counts as the unknown version if only its key is the library's, as the agent spells that", async () => {
    for (const key of ['tidy', `${org.slug}:tidy`, 'other-plugin:tidy', 'absent'])
      await laptop.ran({ key, digest: 'f'.repeat(64), loadedAt: timeIn() });
    expect([await runsByVersion(), await loads()]).toMatchObject([[2, 0, 0], [{ version: 0, loads: 2 }]]);
  });

  it('counts for the key that the run names, of several with the same files', async () => {
    await install(org, 'twin', 'One.');
    await laptop.ran({ digest: old });
    expect(await runsByVersion()).toEqual([0, 1, 0]);
  });
});

describe("a run's load", () => {
  it('is recorded with its own time, once, however often the run is sent', async () => {
    server.clock.advance(3 * DAY_MS);
    const loadedAt = timeIn(-2 * DAY_MS);
    const run = { id: 'one', prompt: 'Tidy.', skills: [{ key: 'tidy', digest: old, loadedAt }] };
    await Promise.all([laptop.post('/runs', { runs: [run, run] }), laptop.post('/runs', run)]);
    expect(await loads()).toMatchObject([{ version: 1, channels: ['hook'], loads: 1, firstAt: loadedAt }]);
  });

  it('from the future is one of now, and counts once on another day too', async () => {
    const send = () => laptop.ran({ digest: old, loadedAt: '2999-01-01T00:00:00Z' }, { id: 'one' });
    await send();
    const sent = timeIn();
    server.clock.advance(DAY_MS);
    await send();
    const [{ loads: count, lastAt }] = await loads();
    expect([count, lastAt <= sent]).toEqual([1, true]);
  });

  it('of a copy without a digest is not taken for the version that is served now', async () => {
    await laptop.ran({ loadedAt: timeIn() });
    expect(await loads()).toMatchObject([{ version: 0 }]);
  });

  it('is stored with its run or not at all', async () => {
    const send = () => laptop.ran({ digest: old, loadedAt: timeIn() }, { id: 'one' });
    await server.sql(`ALTER TABLE use_totals ADD CONSTRAINT refused CHECK (org_id <> '${org.id}') NOT VALID`);
    const failed = await send().finally(() => server.sql('ALTER TABLE use_totals DROP CONSTRAINT refused'));
    expect([failed.status, (await send()).body.recorded]).toEqual([500, 1]);
    expect(await loads()).toMatchObject([{ loads: 1 }]);
  });

  it("tells the curator that the use of a device's copies is reported", async () => {
    await org.post('/curator/pause');
    const made = { action: 'create', name: 'idle', content: skillText('Idle.') };
    const { digest } = (await org.post('/tools/skill_manage', made)).body;
    await org.post('/skills/idle/approve', { digest });
    await laptop.get(`/folders/idle/${digest}`);
    const load = () => laptop.ran({ digest: old, loadedAt: timeIn() }, { agentId: 'claude-code' });
    server.clock.advance(HOUR_MS);
    await load();
    server.clock.advance(40 * DAY_MS);
    expect((await org.post('/curator/run')).body.stale).toEqual([]);
    await load();
    expect((await org.post('/curator/run')).body.stale).toEqual(['idle']);
  });
});

it("keeps and shows a run's tokens, and refuses counts that are none", async () => {
  const tokens = { input: 12, output: 340, cacheRead: 5_000_000_000 };
  await laptop.post('/runs', { runs: [{ prompt: 'Without.' }, { prompt: 'With.', tokens }] });
  await org.drain();
  const shown = (await laptop.items('/memory')).map((run) => [run.promptSummary, run.tokens]);
  expect(Object.fromEntries(shown)).toEqual({ 'With.': tokens, 'Without.': undefined });
  for (const faulty of [{ input: -1, output: 0 }, { input: 1 }, { input: 1.5, output: 0 }, 7])
    expect((await laptop.post('/runs', { prompt: 'No.', tokens: faulty })).status).toBe(400);
});
