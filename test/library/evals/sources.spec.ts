import { reportOf, testedSkill } from '#test/evals.js';
import { quietPlugin } from '#test/plugins.js';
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
