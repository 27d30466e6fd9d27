import { TestOrg } from '#test/http.js';
import { ANSWER, HOUR_MS, KEY, PROMPT } from '../../learning/drafts/drafting.js';
import { cli, device, enrol, flush, org, server, turn } from './laptop.js';

/** Turns with no outcome, which their person rates once they have been delivered and a pass has gone by. */
async function workAndRateLater(ids: string[]): Promise<void> {
  for (const id of ids)
    turn('codex', id)('UserPromptSubmit', { prompt: PROMPT })('Stop', { last_assistant_message: ANSWER });
  expect(await flush()).toMatchObject({ recorded: ids.length });
  server.clock.advance(6 * HOUR_MS);
  await org.drain();
  const items = ids.map((id) => ({ id, outcome: 'success', basis: 'person' }));
  const asDevice = new TestOrg(server.url, org.id, org.slug, device.token);
  expect((await asDevice.post('/runs/outcomes', { items })).body.revised).toBe(ids.length);
  server.clock.advance(6 * HOUR_MS);
  await org.drain();
}

it("routes by the repository's private runs with no settings, and drafts none of them", async () => {
  await workAndRateLater([...'abcde']);
  await org.post('/runs', { runs: Array(5).fill({ prompt: PROMPT, outcome: 'success', model: 'anywhere' }) });
  const routeIn = (repository: string, flags = '') => {
    cli.write({ '.git/config': `[remote "origin"]\n\turl = git@github.com:acme/${repository}.git\n` });
    return cli.json(`route deploy${flags}`);
  };
  expect(await routeIn('web')).toMatchObject({
    model: 'gpt-5',
    source: 'history',
    workspace: 'github.com/acme/web',
  });
  expect(await routeIn('new')).toMatchObject({ model: 'anywhere', workspace: null });
  expect(await routeIn('web', ' --workspace other')).toMatchObject({ model: null });
  expect(await org.items('/drafts')).toEqual([]);
});

it("drafts a sharing device's run with no settings", async () => {
  await enrol(org, { visibility: 'shared' });
  await workAndRateLater(['a']);
  expect(await org.items('/drafts')).toMatchObject([{ key: KEY, evidence: [{ runId: 'a' }] }]);
});
