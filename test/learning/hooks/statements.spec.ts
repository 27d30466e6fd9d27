import { jest } from '@jest/globals';
import { Database } from '#libs/infra/platform';
import type { TestOrg } from '#test/http.js';
import { startOwnServer, type TestServer } from '#test/server.js';

let server: TestServer;
let org: TestOrg;

beforeAll(async () => {
  server = await startOwnServer();
});
beforeEach(async () => {
  org = await server.createOrg();
});
afterEach(() => jest.restoreAllMocks());
afterAll(() => server.stop());

async function send(turn: string, name: string, fields = {}) {
  const event = { hook_event_name: name, session_id: 's', prompt_id: turn, ...fields };
  expect((await org.post('/hooks', event)).status).toBe(200);
}

async function wholeTurn(turn: string) {
  await send(turn, 'UserPromptSubmit', { prompt: 'Fix the build' });
  await send(turn, 'PostToolUse', { tool_name: 'Bash' });
  await send(turn, 'Stop', { last_assistant_message: 'Done.' });
}

const toolsOf = async (turn: string) =>
  (await server.sql(`SELECT state FROM hook_turns WHERE org_id = $1 AND id = $2`, [org.id, turn]))[0].state
    .tools;

it('stores a turn of three events in five statements, and no transaction', async () => {
  await wholeTurn('first');
  const database = server.app.get(Database);
  const [calls, transactions] = [jest.spyOn(database, 'call'), jest.spyOn(database, 'inOrg')];

  await wholeTurn('second');

  const names = calls.mock.calls.map(([{ name }]) => name);
  expect(names).toEqual(['swap_turns', 'swap_turns', 'swap_turns', 'record_runs', 'swap_turns']);
  expect(transactions).not.toHaveBeenCalled();
});

it('keeps every event of turns that change at once', async () => {
  const tools = Array.from({ length: 20 }, (_, number) => `Tool${number}`);

  await Promise.all(
    tools.flatMap((tool) => ['a', 'b', 'c'].map((turn) => send(turn, 'PostToolUse', { tool_name: tool }))),
  );

  for (const turn of 'abc') expect((await toolsOf(turn)).toSorted()).toEqual(tools.toSorted());
});

it('builds on what another node has made of a turn meanwhile', async () => {
  await send('changed', 'PostToolUse', { tool_name: 'Read' });
  await send('deleted', 'PostToolUse', { tool_name: 'Read' });
  await server.sql(`UPDATE hook_turns SET state = state || '{"tools": ["Read", "Edit"]}' WHERE org_id = $1`, [
    org.id,
  ]);
  await server.sql(`DELETE FROM hook_turns WHERE org_id = $1 AND id = 'deleted'`, [org.id]);

  await Promise.all(['changed', 'deleted'].map((turn) => send(turn, 'PostToolUse', { tool_name: 'Bash' })));

  expect([await toolsOf('changed'), await toolsOf('deleted')]).toEqual([['Read', 'Edit', 'Bash'], ['Bash']]);
});
