import { treeOf } from '../folders.js';
import { spoolDir } from '../../../apps/cli/src/hook/spool.js';
import { CodexSession } from '../../learning/hooks/codex-session.js';
import { Transcript } from '../../learning/hooks/transcript.js';
import {
  cli,
  flush,
  hook,
  link,
  org,
  outcomesOf,
  pathOf,
  payloadOf,
  senderIsGone,
  server,
  storedRuns,
  turn,
  wholeTurn,
} from './laptop.js';

const byKey = () => ({ env: { SKILLHIVE_URL: server.url, SKILLHIVE_TOKEN: org.apiKey } });
const verdicts = async () =>
  (await storedRuns()).map(({ id, outcome, basis }) => `${id} ${outcome} ${basis}`);

const tested = (time?: number) =>
  new Transcript(time)
    .user('Fix the upload', 'p1')
    .tool('Edit', { file_path: '/srv/app/upload.ts' })
    .tool('Bash', { command: 'npm test | tail -1' }, false, 'OUTPUT Tests: 4 passed, 4 total')
    .reply('Fixed.');

it('rates a turn by its check, then by the next prompt, then by the person, and counts it once', async () => {
  await flush();
  cli.write({ 'a.jsonl': String(tested(Date.now() - 70_000)) });
  const common = { transcript_path: pathOf('a.jsonl') };
  const send = turn('claude-code', 'p1', common)('UserPromptSubmit', { prompt: 'Fix the upload' });
  send('UserPromptExpansion', { command_name: 'deploy' })('Stop', { last_assistant_message: 'Fixed.' });
  await flush();
  expect(await verdicts()).toEqual(['p1 success check']);
  expect(JSON.stringify(treeOf(spoolDir(cli.dataDir))) + link.reports.join()).not.toContain('OUTPUT');

  turn('claude-code', 'p2', { agoMs: 0 })('UserPromptSubmit', { prompt: 'No, that is wrong. Undo it.' });
  expect(await flush()).toMatchObject({ revised: 1, running: 1 });
  expect(await verdicts()).toEqual(['p1 failure reply']);

  await cli.run('rate partial --run p1');
  expect(await verdicts()).toEqual(['p1 partial person']);
  expect((await outcomesOf()).items).toMatchObject([
    { runs: 1, outcomes: { partial: 1, success: 0, failure: 0 } },
  ]);
});

it.each([
  ['claude-code', 'UserPromptSubmit', 'Stop', '/rate bad', { decision: 'block' }],
  ['codex', 'UserPromptSubmit', 'Stop', '$rate bad it broke the build', { decision: 'block' }],
  ['cursor', 'beforeSubmitPrompt', 'stop', '/rate Bad', { continue: false }],
] as const)(
  'keeps a rating in %s from the model, and makes no run of it',
  async (agent, asks, ends, prompt, reply) => {
    turn(agent, 'p1')(asks, { prompt: 'Fix it' })(ends);
    await flush();
    const { stdout } = await hook(agent, payloadOf(agent, 'p2', asks, { prompt }));
    expect(JSON.parse(stdout)).toMatchObject(reply);
    await senderIsGone();
    expect(await verdicts()).toEqual(['p1 failure person']);
  },
);

it('keeps ratings while offline, of which the last counts', async () => {
  wholeTurn('p1', 90_000);
  await flush();
  link.isDown = true;
  await cli.run('rate good');
  expect(await cli.json('rate bad')).toMatchObject({ id: 'p1', prompt: 'Fix p1', status: 'waiting' });
  wholeTurn('p2', 0);
  await cli.run('rate good');
  link.isDown = false;
  expect(await flush()).toMatchObject({ recorded: 1, revised: 1, waiting: 0 });
  expect(await verdicts()).toEqual(['p1 failure person', 'p2 success person']);
});

it('holds the rating of a turn until that has ended', async () => {
  const send = turn('claude-code', 'p1')('UserPromptSubmit', { prompt: 'Fix it' });
  expect(await cli.json('rate bad')).toMatchObject({ id: 'p1', status: 'waiting' });
  send('Stop');
  await flush();
  expect(await verdicts()).toEqual(['p1 failure person']);
});

it('says why it cannot rate', async () => {
  expect((await cli.run('rate great', { exit: 2 })).stderr).toContain('good, bad');
  expect((await cli.run('rate good', { exit: 1 })).stderr).toContain('No turn');
  expect((await cli.run('rate good --run nope', { exit: 1 })).stderr).toContain('no run');
});

it('revises on a second import, and rates the last imported turn by key', async () => {
  const path = '.claude/projects/app/a.jsonl';
  const transcript = tested();
  cli.write({ [path]: String(transcript) });
  expect(await cli.json('runs import', byKey())).toMatchObject({ imported: 1, outcomes: { success: 1 } });
  cli.write({ [path]: String(transcript.user('it still fails', 'p2').reply('Sorry.')) });
  expect(await cli.json('runs import', byKey())).toMatchObject({ imported: 1, revised: 1 });
  expect(await cli.json('runs import', byKey())).toMatchObject({ imported: 0, revised: 0 });
  await cli.run('rate good', byKey());
  expect(await verdicts()).toEqual(['p1 failure reply', 'p2 success person']);
});

it('lists the turns of a dry run, with ratings and commands that end late', async () => {
  const ended =
    '<task-notification><task-id>b1</task-id><summary>Background command "npm test" failed with exit code 1</summary></task-notification>';
  const transcript = tested().user('<command-name>/model</command-name>', 'p2');
  const blocked = 'UserPromptSubmit operation blocked by hook:\nNoted.\n\nOriginal prompt: /rate bad';
  transcript.lines.push({ type: 'system', content: blocked, timestamp: new Date().toISOString() });
  transcript
    .user('Add a cache', 'p3')
    .tool('Write', { file_path: 'cache.ts' })
    .tool('Bash', { command: 'npm test' }, false, 'Command running in background with ID: b1.')
    .reply('The tests run.')
    .user(ended, 'p4')
    .reply('They have ended.')
    .user('What is a cache?', 'p5')
    .reply('A store.');
  const codex = new CodexSession().user('Add a flag', 't1');
  const call = (id: string, name: string, input: object, output: string) =>
    codex
      .add('response_item', { type: 'function_call', call_id: id, name, arguments: JSON.stringify(input) })
      .add('response_item', { type: 'function_call_output', call_id: id, output });
  codex.shell("apply_patch <<'EOF'\nEOF");
  call('c1', 'exec_command', { cmd: 'cargo test' }, 'Process running with session ID 7\nOutput:\n');
  call('c2', 'write_stdin', { session_id: 7 }, 'Process exited with code 0\nOutput:\n');
  codex
    .reply('Added.')
    .user('Explain it', 't2')
    .reply('It is a flag.')
    .user('$rate good', 't3')
    .reply('Noted.');
  cli.write({ 'past/a.jsonl': String(transcript), 'past/b.jsonl': String(codex) });

  const { turns } = await cli.json(`runs import --dry-run ${pathOf('past')}`);
  expect(turns).toEqual([
    { prompt: 'Fix the upload', outcome: 'failure', basis: 'person' },
    { prompt: 'Add a cache', outcome: 'failure', basis: 'check' },
    { prompt: 'What is a cache?', outcome: 'unknown', basis: null },
    { prompt: 'Add a flag', outcome: 'success', basis: 'check' },
    { prompt: 'Explain it', outcome: 'success', basis: 'person' },
  ]);
});
