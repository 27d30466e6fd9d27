import { sharedServer } from '#test/server.js';
import type { TestOrg } from '#test/http.js';
import { BUILTIN_KEYS, skill } from '#test/skills.js';

const server = await sharedServer();

async function list(caller: TestOrg, name: string, id: unknown = 1) {
  const { body } = await caller.post('/mcp', { jsonrpc: '2.0', id, method: `${name}/list` });
  expect(body.id).toBe(id);
  return body.result[name].map((item) => (item.frontmatter ?? item).description);
}

it.each(['prompts', 'resources', 'skills'])('shares a page of %s only between equal views', async (name) => {
  const org = await server.createOrg();
  for (const key of BUILTIN_KEYS) await org.delete(`/skills/${key}`);
  await org.put('/teams/web', {});
  const [inside, outside] = [await org.as({ role: 'agent', team: 'web' }), await org.as({ role: 'agent' })];
  const write = (key: string, text: string) =>
    org.put(`/skills/${key}`, skill('Go.', `description: ${text}`));
  await write('open', 'Für alle $& "eins".');
  await write('secret', 'For one team.');
  expect(await list(outside, name, '["é"]')).toEqual(['Für alle $& "eins".', 'For one team.']);

  await org.put('/skills/secret/owner', { team: 'web', restricted: true });
  await write('open', 'Second.');
  expect(await list(inside, name)).toEqual(['Second.', 'For one team.']);
  expect(await list(outside, name)).toEqual(['Second.']);

  await org.post('/skills/open/recall', { version: 2, reason: 'Wrong.' });
  expect(await list(outside, name)).toEqual(['Für alle $& "eins".']);
});
