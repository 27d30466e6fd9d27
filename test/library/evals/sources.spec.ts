import { reportOf, testedSkill } from '#test/evals.js';
import { quietPlugin } from '#test/plugins.js';
import { drafted, goodRun } from '../../learning/drafts/drafting.js';
import { follow, served, useServers } from '../follows/following.js';

const { server, git } = await useServers();

const filesIn = (folder: string, { files }) =>
  Object.fromEntries(files.map(({ path, content }) => [`${folder}/${path}`, content]));

it("serves a followed commit that its pull request passed, and holds the next one and a plugin's skill", async () => {
  const org = await server.createOrg();
  const followed = await follow(org, git, { tidy: 'Old.' });
  await followed.poll();
  await org.patch('/settings', { policy: { requireEvals: true } });

  const passed = testedSkill('Passed.');
  await (await org.as({ permissions: ['eval.record'] })).post('/skills/tidy/evals', reportOf(passed));
  followed.commit(filesIn('tidy', passed));
  await followed.poll();
  expect(await served(org)).toEqual({ tidy: expect.stringContaining('Passed.') });

  const plugin = Object.entries(quietPlugin('kit', 'part')).map(([path, content]) => ({ path, content }));
  followed.commit({
    ...filesIn('tidy', testedSkill('Untried.')),
    ...filesIn('plugins/kit', { files: plugin }),
  });
  await followed.poll();
  await org.drain();
  expect(await served(org)).toEqual({ tidy: expect.stringContaining('Passed.') });
  const held = (await org.items('/reviews')).map(({ key, heldFor }) => `${key} ${heldFor}`);
  expect(held.sort()).toEqual(['part evals', 'tidy evals']);
});

it('holds a published draft until its own suite passes, and then closes the draft', async () => {
  const org = await server.createOrg();
  await org.patch('/settings', { policy: { requireEvals: true } });
  const steps = ['certbot renew --cert-name mail', 'kubectl rollout restart deploy/mail'].map((command) => ({
    kind: 'command',
    command,
  }));
  const [{ key }] = (await drafted(org, goodRun({ prompt: 'rotate the certificate for mail', steps })))
    .created;
  const draft = (await org.get(`/drafts/${key}`)).body;
  expect(draft.approvalRequired).toBe(true);
  const files = await Promise.all(
    draft.files.map(async ({ path }) => ({
      path,
      content: (await org.get(`/drafts/${key}/files/${path}`)).text,
    })),
  );

  expect((await org.post(`/drafts/${key}/publish`)).body).toMatchObject({
    state: 'pending',
    heldFor: ['evals'],
  });
  expect((await org.post(`/skills/${key}/evals`, reportOf({ files }))).body).toMatchObject({
    released: true,
  });
  await org.drain();
  expect(await org.items('/drafts')).toEqual([]);
});
