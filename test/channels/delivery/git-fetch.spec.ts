import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { jest } from '@jest/globals';
import { DAY_MS } from '#libs/shared/kernel';
import { Packs } from '../../../libs/channels/delivery/git/packs.js';
import { enrolDevice } from '#test/devices.js';
import type { TestOrg } from '#test/http.js';
import { startPackRecorder } from '#test/pack-recorder.js';
import { sharedServer, startOwnServer } from '#test/server.js';
import { skill } from '#test/skills.js';
import { describeOnServers } from '#test/storage.js';
import { HALF, succeeded, Trial } from '../../library/rollouts/trials.js';
import { startDirectory } from '../../tenancy/teams/people.js';
import { GitClient } from './git-client.js';
import { manifest, page, uploadApproved } from './sample-plugins.js';

/** The commit, four trees above the skill, the inventory and its folder, and the skill's tree and SKILL.md. */
const OBJECTS_OF_ONE_CHANGE = 9;

const client = new GitClient();
const recorder = await startPackRecorder();
const server = await sharedServer();
let org: TestOrg;
let agent: TestOrg;
afterAll(() => {
  client.remove();
  recorder.stop();
});
beforeEach(async () => {
  org = await server.createOrg();
  agent = await org.as({ role: 'agent', agentId: 'builder' });
});

/** Its `update` checks the repository, and gives the pack that it was sent. */
async function clone(who = agent, ...options: string[]) {
  const copy = await client.clone(who.base, who.apiKey, '--config', recorder.setting, ...options);
  const update = async (...fetchOptions: string[]) => {
    await copy.update(...fetchOptions);
    await copy.git('fsck', '--strict');
    return recorder.lastPack();
  };
  return { ...copy, update, cloneBytes: recorder.lastPack().length };
}

const objectsIn = (pack: Buffer) => pack.readUInt32BE(8);
const publish = async (key: string, body: string, ...files: object[]) =>
  succeeded(await org.put(`/skills/${key}`, skill(body, undefined, ...files)));
const post = async (path: string, body?: object) => succeeded(await org.post(path, body));
const manySkills = (count: number, folder = '') =>
  Object.fromEntries(
    Array.from({ length: count }, (_, n) => [`${folder}skills/s${n}/SKILL.md`, page(`s${n}`, 'Old.')]),
  );

const commitOf = async (who: TestOrg) =>
  /\w{40}(?= HEAD)/.exec((await who.get('/hive.git/info/refs?service=git-upload-pack')).text)[0];
async function ask(who: TestOrg, want: string, have?: string): Promise<string> {
  const body = `003cwant ${want} thin-pack\n0000${have ? `0032have ${have}\n` : ''}0009done\n`;
  return (await who.post('/hive.git/git-upload-pack', body)).text;
}

describe('a fetch', () => {
  it('gets the change alone, with long lists as deltas, shallow or not and however far behind', async () => {
    await uploadApproved(org, manySkills(200));
    const [full, shallow, behind, plain] = [
      await clone(),
      await clone(agent, '--depth=1'),
      await clone(),
      await clone(),
    ];
    for (const key of ['s7', 's150']) {
      await publish(key, 'New.');
      for (const pack of [await full.update(), await shallow.update('--depth=1')]) {
        expect(objectsIn(pack)).toBe(OBJECTS_OF_ONE_CHANGE);
        expect(pack.length).toBeLessThan(7000);
      }
    }
    await post('/skills/s99/disable');
    expect(objectsIn(await behind.update())).toBe(OBJECTS_OF_ONE_CHANGE + 2);
    expect([behind.read('s7/SKILL.md'), behind.names().includes('s99')]).toEqual([
      full.read('s7/SKILL.md'),
      false,
    ]);

    // Without a thin pack there is no delta.
    const body = `0032want ${await commitOf(agent)}\n00000032have ${await plain.git('rev-parse', 'HEAD')}\n0009done\n`;
    expect((await agent.post('/hive.git/git-upload-pack', body)).text.length).toBeGreaterThan(12_000);
    // git completes a thin pack in another way if it keeps the pack.
    await plain.git('config', 'fetch.unpackLimit', '1');
    await plain.update();
  });

  it("gets a large plugin's lists as deltas too", async () => {
    await uploadApproved(org, {
      'kit/.claude-plugin/plugin.json': manifest('kit'),
      ...manySkills(150, 'kit/'),
    });
    const copy = await clone();
    const [{ key }] = (await org.items('/skills?limit=200')).filter((each) => each.key.endsWith('s77'));
    await publish(key, 'New.');
    expect((await copy.update()).length).toBeLessThan(copy.cloneBytes / 6);
    expect(readFileSync(join(copy.folder, 'plugins/kit/skills/s77/SKILL.md'), 'utf8')).toContain('New.');
  });

  it('gets a large file once, and not again when its skill changes or another has it', async () => {
    const bytes = Buffer.concat([randomBytes(100_000), Buffer.alloc(2_200_000, 0xfe), randomBytes(9)]);
    const file = { path: 'data.bin', content: bytes.toString('base64'), encoding: 'base64' };
    const release = async (key: string, body: string) => {
      const { digest, state } = await publish(key, body, file);
      if (state === 'pending') await post(`/skills/${key}/approve`, { digest });
    };
    await release('heavy', 'One.');
    const [copy, twin] = [await clone(), await clone()];
    expect(readFileSync(join(twin.skills, 'heavy/data.bin')).equals(bytes)).toBe(true);
    await release('heavy', 'Two.');
    await release('other', 'Three.');
    expect((await copy.update()).length).toBeLessThan(3000);
    expect(readFileSync(join(copy.skills, 'other/data.bin')).equals(bytes)).toBe(true);
  });

  it("finds the server's commit behind many of the client's own", async () => {
    const copy = await clone();
    for (let n = 0; n < 40; n++) await copy.git('commit', '--allow-empty', '-m', `Local ${n}`);
    await publish('tidy', 'One.');
    expect(objectsIn(await copy.update())).toBe(OBJECTS_OF_ONE_CHANGE);
  });

  it('leaves a whole repository when it returns to an earlier commit, which the client may have pruned', async () => {
    await uploadApproved(org, manySkills(80));
    const [keeper, pruner] = [await clone(), await clone(agent, '--depth=1')];
    const first = await keeper.git('rev-parse', 'HEAD');
    await publish('s7', 'New.');
    await keeper.update();
    await pruner.update('--depth=1');
    await pruner.git('reflog', 'expire', '--expire=now', '--all');
    await pruner.git('gc', '--prune=now');
    await post('/skills/s7/recall', { version: 2, reason: 'Harmful.' });
    await expect(keeper.update()).rejects.toThrow('held no pack');
    expect(objectsIn(await pruner.update('--depth=1'))).toBe(OBJECTS_OF_ONE_CHANGE);
    for (const copy of [keeper, pruner]) expect(await copy.git('rev-parse', 'HEAD')).toBe(first);
    // With a depth, git asks even when it is up to date.
    expect(objectsIn(await pruner.update('--depth=1'))).toBe(0);
  });

  it('follows a member into another team', async () => {
    const directory = await startDirectory();
    try {
      server.allowFetch(directory.host);
      await directory.connect(org);
      for (const team of ['pay', 'ops']) {
        await publish(`of-${team}`, 'Ours.');
        succeeded(await org.put(`/teams/${team}`, { groups: [team] }));
        succeeded(await org.put(`/skills/of-${team}/owner`, { team, restricted: true }));
      }
      const copy = await clone(await enrolDevice(await directory.signIn(org, 'ada', ['pay'])));
      await directory.signIn(org, 'ada', ['ops']);
      expect(objectsIn(await copy.update())).toBe(OBJECTS_OF_ONE_CHANGE);
      expect(copy.names().filter((name) => name.startsWith('of-'))).toEqual(['of-ops']);
    } finally {
      await directory.stop();
    }
  });

  it('follows an agent into the other arm of a rollout', async () => {
    const trial = await new Trial(server).open();
    await trial.put(2, HALF);
    const copy = await clone(await trial.org.as({ role: 'agent', agentId: (await trial.arms()).candidate }));
    expect(copy.read('tidy/SKILL.md')).toContain('mark2');
    await trial.decide('roll_back');
    expect(objectsIn(await copy.update())).toBe(OBJECTS_OF_ONE_CHANGE);
    expect(copy.read('tidy/SKILL.md')).toContain('mark1');
  });

  it('counts for every version that the client then has, and for no other', async () => {
    await uploadApproved(org, manySkills(10));
    const copy = await clone();
    for (const body of ['Two.', 'Three.']) {
      await publish('s1', body);
      await copy.update();
    }
    const downloads = async (key: string) =>
      (await org.get(`/skills/${key}/exposure`)).body.downloads.map((each) => [each.version, each.downloads]);
    expect([await downloads('s1'), await downloads('s2')]).toEqual([
      [
        [1, 1],
        [2, 1],
        [3, 1],
      ],
      [[1, 3]],
    ]);
  });

  it('is on record even if the database has lost its set of versions', async () => {
    await uploadApproved(org, manySkills(10));
    await clone();
    await server.sql('DELETE FROM use_sets WHERE org_id = $1', [org.id]);
    for (const agentId of ['second', 'third']) await clone(await org.as({ role: 'agent', agentId }));
    const { downloads } = (await org.get('/skills/s1/exposure')).body;
    expect(downloads.reduce((sum, each) => sum + each.downloads, 0)).toBe(3);
  });

  it('gets the whole pack once its commit has expired, or a page of it was altered', async () => {
    const [altered, expired] = [await clone(), await clone()];
    const whole = async (copy: typeof altered) =>
      expect((await copy.update()).length).toBe((await clone()).cloneBytes);
    await publish('tidy', 'One.');
    await server.sql(`UPDATE git_commits SET pages = pages || '{gone}' WHERE org_id = $1`, [org.id]);
    await whole(altered);

    server.clock.advance(31 * DAY_MS);
    await org.drain();
    for (const table of ['git_commits', 'git_pages'])
      expect(await server.sql(`SELECT FROM ${table} WHERE org_id = $1`, [org.id])).toEqual([]);
    await publish('tidy', 'Two.');
    await whole(expired);
  });
});

describe('a have', () => {
  it("of another team's or another org's commit is answered as one that never existed", async () => {
    const [pay, ops, stranger] = [await org.inTeam('pay'), await org.inTeam('ops'), await server.createOrg()];
    await publish('secret', 'Ours.');
    succeeded(await org.put('/skills/secret/owner', { team: 'pay', restricted: true }));
    const want = await commitOf(ops);
    const unknown = await ask(ops, want, 'f'.repeat(40));
    expect(unknown).toMatch(/^0008NAK\nPACK/);
    for (const other of [pay, stranger])
      expect(await ask(ops, want, await (await clone(other)).git('rev-parse', 'HEAD'))).toBe(unknown);

    const copy = await clone(pay);
    copy.useKey(ops.apiKey);
    await copy.update();
    expect(copy.names()).not.toContain('secret');
  });

  it('of a commit with a purged version brings the fallback, and leaves no text behind', async () => {
    await publish('tidy', 'Good.');
    await publish('tidy', 'Leaked.');
    const copy = await clone();
    await post('/skills/tidy/recall', { version: 2, reason: 'Harmful.' });
    await post('/skills/tidy/purge', { version: 2, reason: 'A leak.' });
    expect(objectsIn(await copy.update())).toBe(OBJECTS_OF_ONE_CHANGE);
    expect(copy.read('tidy/SKILL.md')).toContain('Good.');
    const pages = await server.sql('SELECT bytes FROM git_pages WHERE org_id = $1', [org.id]);
    expect(pages.map(({ bytes }) => /Leaked|tidy/.test(bytes.toString('latin1')))).toEqual([false, false]);
  });
});

describe('a fetch that a change overtakes', () => {
  let told: string;
  beforeEach(async () => {
    await publish('tidy', 'One.');
    told = await commitOf(agent);
    await publish('tidy', 'Two.');
  });
  const REFUSED = /^\w{4}ERR [^\n]*\n$/;

  it('ends with its commit after an update or an addition, once, and for its own caller alone', async () => {
    await publish('fresh', 'New.');
    expect(await ask(await org.as('agent'), told)).toMatch(REFUSED);
    expect(await ask(agent, told)).toMatch(/^0008NAK\nPACK/);
    expect(await ask(agent, told)).toMatch(REFUSED);
    expect((await org.get('/skills/tidy/exposure')).body.downloads).toMatchObject([{ version: 1 }]);
  });

  it.each<[string, () => unknown]>([
    ['half a minute', () => server.clock.advance(31_000)],
    ['a recall of its version', () => post('/skills/tidy/recall', { version: 1, reason: 'Harmful.' })],
    ['a purge of its version', () => post('/skills/tidy/purge', { version: 1, reason: 'A leak.' })],
    [
      'a recall of its bytes under another key',
      () =>
        publish('twin', 'One.').then(() => post('/skills/twin/recall', { version: 1, reason: 'Harmful.' })),
    ],
    ['a skill is disabled', () => post('/skills/tidy/disable')],
    [
      'a skill is removed and comes back',
      () => org.delete('/skills/tidy').then(() => publish('tidy', 'Three.')),
    ],
    [
      'a skill is restricted',
      () => org.inTeam('pay').then(() => org.put('/skills/tidy/owner', { team: 'pay', restricted: true })),
    ],
  ])('is refused after %s', async (_, change) => {
    await change();
    expect(await ask(agent, told)).toMatch(REFUSED);
  });

  it('is refused after a rollback, even one that an update has followed', async () => {
    const regretted = await commitOf(agent);
    await post('/skills/tidy/rollback', { version: 1 });
    expect(await ask(agent, regretted)).toMatch(REFUSED);
    await publish('tidy', 'Four.');
    expect(await ask(agent, regretted)).toMatch(REFUSED);
  });

  it('is refused after its rollout was rolled back, even if an update has followed', async () => {
    const trial = await new Trial(server).open();
    await trial.put(2, HALF);
    const tester = await trial.org.as({ role: 'agent', agentId: (await trial.arms()).candidate });
    const candidate = await commitOf(tester);
    await trial.decide('roll_back');
    expect(await ask(tester, candidate)).toMatch(REFUSED);
    await trial.put(3, false);
    expect(await ask(tester, candidate)).toMatch(REFUSED);
  });
});

describe('a slow pack', () => {
  /** The change comes after the pack's first chunk. */
  function cloneDuring(change: () => Promise<unknown>, base = agent.base, key = agent.apiKey) {
    const packs = server.app.get(Packs);
    const open = packs.open.bind(packs);
    async function* slowed(pack: AsyncGenerator<Buffer>) {
      yield (await pack.next()).value;
      await change();
      server.clock.advance(2000);
      yield* pack;
    }
    jest.spyOn(packs, 'open').mockImplementationOnce(async (...args) => slowed(await open(...args)));
    return client.clone(base, key);
  }
  const BROKEN_OFF = /early EOF|transfer closed|hung up/;
  const recall = (version: number) => post('/skills/tidy/recall', { version, reason: 'Harmful.' });
  beforeEach(() => publish('tidy', 'One.'));

  it('outlasts an update, but not a recall', async () => {
    expect((await cloneDuring(() => publish('tidy', 'Two.'))).read('tidy/SKILL.md')).toContain('One.');
    await expect(cloneDuring(() => recall(2))).rejects.toThrow(BROKEN_OFF);
  });

  it('does the same through a link', async () => {
    const { url: base } = await post('/links', {});
    await cloneDuring(() => publish('tidy', 'Two.'), base);
    await expect(cloneDuring(() => recall(2), base)).rejects.toThrow(BROKEN_OFF);
  });

  it('ends with its key', async () => {
    const { keyId, apiKey } = await org.as('agent');
    const revoke = async () => succeeded(await org.delete(`/keys/${keyId}`));
    await expect(cloneDuring(revoke, agent.base, apiKey)).rejects.toThrow(BROKEN_OFF);
  });
});

describeOnServers('another node', () => {
  it('sends only the change since a commit that it never served', async () => {
    await uploadApproved(org, manySkills(60));
    const copy = await clone(agent, '--depth=1');
    await publish('s7', 'New.');
    const second = await startOwnServer({ storage: server.storage, role: 'api' });
    try {
      await copy.git('remote', 'set-url', 'origin', `${agent.at(second.url).base}/hive.git`);
      expect(objectsIn(await copy.update('--depth=1'))).toBe(OBJECTS_OF_ONE_CHANGE);
    } finally {
      await second.stop();
    }
  });
});
