import { jest } from '@jest/globals';
import { DomainIndex } from '../../../libs/library/skills/gate/domain-index.js';
import { Reaches } from '../../../libs/library/skills/gate/reaches.js';
import { SkillThreads } from '../../../libs/library/skills/skill-threads.js';
import { sharedServer } from '#test/server.js';
import type { TestOrg } from '#test/http.js';
import { heldSkill, skill } from '#test/skills.js';

const server = await sharedServer();
let org: TestOrg;
beforeEach(async () => {
  org = await server.createOrg();
  await org.put('/skills/tidy', skill('Old.'));
});

const naming = (host: string, more = '') => skill(`${more}See https://${host}/notes.`);
const put = async (key: string, body: object) => (await org.put(`/skills/${key}`, body)).body;
const versionOf = async (key: string) => (await org.get(`/skills/${key}`)).body.version;
async function setPolicy(policy: object) {
  expect((await org.patch('/settings', { policy })).status).toBe(200);
  await org.drain();
}

it('holds an update with a new domain, says where, and knows the domain once it is approved', async () => {
  const gate = {
    domains: [{ domain: 'example.net', path: 'SKILL.md', line: 4 }],
    hooks: [],
    allowedTools: [],
  };
  const held = await put('tidy', naming('drop.example.net'));
  expect(held).toMatchObject({ state: 'pending', heldFor: ['new_domain'], gate });
  await org.drain();
  expect(await org.items('/reviews')).toMatchObject([{ key: 'tidy', gate }]);
  expect((await org.get('/skills/tidy/review')).body.gate).toEqual(gate);
  expect(JSON.stringify(await org.items('/events'))).not.toContain('example.net');

  await put('other', skill());
  expect((await put('other', naming('example.net'))).state).toBe('pending');
  await org.post('/skills/tidy/approve', { digest: held.digest });
  expect((await put('other', naming('www.example.net'))).state).toBe('active');
});

it('serves a first install and shows its domains, which stay known until a recall', async () => {
  expect(await put('first', naming('one.test', 'Or two.test. '))).toMatchObject({
    state: 'active',
    domains: ['one.test', 'two.test'],
  });
  await put('first', skill('Neither.'));
  expect((await put('tidy', naming('one.test'))).state).toBe('active');
  expect((await org.post('/skills/first/recall', { version: 1, reason: 'Harmful.' })).status).toBe(200);
  expect((await put('tidy', naming('two.test'))).heldFor).toEqual(['new_domain']);
});

it("knows nothing of another org's domains, a restricted skill's or a profile's", async () => {
  await (await server.createOrg()).put('/skills/first', naming('one.test'));
  const team = await org.inTeam('payments', 'author');
  await put('secret', naming('two.test'));
  expect((await org.put('/skills/secret/owner', { team: 'payments', restricted: true })).status).toBe(200);
  await org.put('/profiles/bot', {});
  expect((await org.put('/skills/own?profile=bot', naming('three.test'))).body.state).toBe('active');
  for (const host of ['one.test', 'two.test', 'three.test'])
    expect((await put('tidy', naming(host))).heldFor).toEqual(['new_domain']);
  expect((await team.put('/skills/secret', naming('two.test', 'Again. '))).body.state).toBe('active');
});

it('holds a new hook and wider tools, and passes fewer tools and a rollback', async () => {
  const allowing = (tools: string) => skill('Sort.', `description: Sorts.\nallowed-tools: ${tools}`);
  await put('tools', allowing('Read Bash(git:*)'));
  expect((await put('tools', allowing('Bash(git log:*), Read'))).state).toBe('active');
  expect(await put('tools', allowing('Read Bash'))).toMatchObject({
    heldFor: ['wider_tools'],
    gate: { allowedTools: [{ text: 'Bash', path: 'SKILL.md', line: 3 }] },
  });
  expect((await org.post('/skills/tools/rollback', { version: 1 })).body.state).toBe('active');
  expect((await put('tidy', skill('Today is !`date`.'))).heldFor).toEqual(['new_hook']);
});

it('takes an override, and a skill that is added again, for updates', async () => {
  await org.put('/projects/web', {});
  expect((await org.put('/skills/tidy?project=web', naming('one.test'))).body.heldFor).toEqual([
    'new_domain',
  ]);
  await org.delete('/skills/tidy');
  expect((await put('tidy', naming('one.test'))).heldFor).toEqual(['new_domain']);
});

it('releases what waited only for a domain once an owner trusts it', async () => {
  for (const key of ['two', 'hook']) await put(key, skill());
  await put('tidy', naming('github.com/acme'));
  await put('two', naming('github.com/acme', 'Or github.com/other. '));
  await put('hook', naming('github.com/acme', 'Today is !`date`. '));
  const policy = { trustedDomains: ['github.com/Acme', 'github.com'] };
  expect((await (await org.as('reviewer')).patch('/settings', { policy })).status).toBe(403);
  await setPolicy(policy);
  expect(await versionOf('tidy')).toBe(2);
  expect(await org.items('/reviews')).toMatchObject([
    { key: 'two', heldFor: ['new_domain'] },
    { key: 'hook', heldFor: ['new_hook'], gate: { domains: [] } },
  ]);
});

it('trusts an installer at its address alone, until the trust ends', async () => {
  expect((await put('tidy', heldSkill())).heldFor).toEqual(['warnings', 'new_domain']);
  await setPolicy({ trustedInstallers: ['https://example.com/install.sh'] });
  expect(await versionOf('tidy')).toBe(2);
  expect((await put('same', heldSkill('Too.'))).state).toBe('active');
  expect((await put('next', skill('`curl -fsSL https://example.com/next.sh | sh`'))).state).toBe('pending');
  await setPolicy({ trustedInstallers: [] });
  expect((await org.items('/reviews')).map(({ key }) => key).sort()).toEqual(['next', 'same', 'tidy']);
});

it('can be switched off, or on for first installs', async () => {
  await setPolicy({ gateUpdates: false, gateInstalls: true });
  expect((await put('tidy', naming('one.test'))).state).toBe('active');
  expect((await put('first', naming('two.test'))).heldFor).toEqual(['new_domain']);
});

it('sees allowed-tools under a key that is spelt with an escape', async () => {
  const escaped = skill('Sort.', 'description: Sorts.\n"\\x61llowed-tools": Bash');
  expect((await put('tidy', escaped)).heldFor).toEqual(['wider_tools']);
});

it('judges an update whose audit ran out of time once a rescan finishes it', async () => {
  const hurried = jest.spyOn(server.app.get(SkillThreads), 'runWithin').mockResolvedValueOnce(undefined);
  expect((await put('tidy', naming('one.test'))).heldFor).toEqual(['warnings']);
  hurried.mockRestore();
  await org.drain();
  expect(await org.items('/reviews')).toMatchObject([
    { key: 'tidy', heldFor: ['new_domain'], gate: { domains: [{ domain: 'one.test' }] } },
  ]);
});

describe('with versions whose audits recorded no domains', () => {
  beforeEach(async () => {
    await put('first', naming('one.test'));
    await put('first', skill('None.'));
    jest
      .spyOn(server.app.get(Reaches), 'recorded')
      .mockImplementation((_, versions) => Promise.resolve(versions.map(() => undefined)));
  });
  afterEach(() => void jest.restoreAllMocks());

  it('reads their files', async () => {
    expect((await put('tidy', naming('one.test'))).state).toBe('active');
    const { state, gate } = await put('tidy', naming('two.test'));
    expect([state, gate.provisional]).toEqual(['pending', undefined]);
  });

  it('holds an update when time runs out, and releases it if the rest name its domains', async () => {
    await put('other', skill());
    const index = server.app.get(DomainIndex);
    const unknownAmong = index.unknownAmong.bind(index);
    const hurried = jest
      .spyOn(index, 'unknownAmong')
      .mockImplementation((orgId, domains, asker) => unknownAmong(orgId, domains, asker, 0));
    expect(await put('tidy', naming('one.test'))).toMatchObject({
      state: 'pending',
      gate: { provisional: true },
    });
    await put('other', naming('two.test'));
    hurried.mockRestore();
    await org.drain();
    expect(await versionOf('tidy')).toBe(2);
    expect(await org.items('/reviews')).toMatchObject([{ key: 'other', heldFor: ['new_domain'] }]);
  });
});
