import { appendFileSync, cpSync, existsSync, readFileSync } from 'node:fs';
import { skill } from '#test/skills.js';
import { spoolDir } from '../../../apps/cli/src/hook/spool.js';
import { CodexSession } from '../../learning/hooks/codex-session.js';
import { Transcript } from '../../learning/hooks/transcript.js';
import { skillFile } from '../cli.js';
import { treeOf } from '../folders.js';
import {
  cli,
  flush,
  hook,
  payloadOf,
  senderIsGone,
  link,
  org,
  outcomesOf,
  pathOf,
  sentRuns,
  server,
  storedRuns,
  turn,
  wholeTurn,
} from './laptop.js';

const SECRET = `ghp_${'a1B2'.repeat(9)}`;
const PROMPT = { prompt: 'Deploy it' };

const loading = (name: string) => ({ tool_name: 'Skill', tool_input: { skill: name } });
const digestOf = async (key: string) => (await org.get(`/skills/${key}`)).body.digest;
const loaded = (key: string, digest: string) => ({ key, digest, loadedAt: expect.any(String) });
const sent = (id: string) => sentRuns().findLast((run) => run.id === id);
const importAll = (flags = '') =>
  cli.json(`runs import ${flags}`.trim(), {
    env: { SKILLHIVE_URL: server.url, SKILLHIVE_TOKEN: org.apiKey },
  });

it("reports Claude Code's turn with the digest at its load, and import adds nothing to it", async () => {
  await flush();
  const first = await digestOf('deploy');
  const path = '.claude/projects/web/a.jsonl';
  const earlier = String(new Transcript().user('x'.repeat(3 << 20)));
  cli.write({ [path]: earlier });
  const answer = `Changed ${pathOf('web/src/a.ts')} and ${pathOf('.zshrc')}.`;
  const send = turn('claude-code', 'p1', { transcript_path: pathOf(path) })('UserPromptSubmit', PROMPT);
  send('PostToolUse', { ...loading('deploy'), tool_response: 'OUTPUT OF A TOOL' });
  send('PostToolUse', { tool_name: 'mcp__hive__report_run', tool_input: { outcome: 'failure' } });
  expect(JSON.stringify(treeOf(spoolDir(cli.dataDir)))).not.toContain('OUTPUT');

  await org.put('/skills/deploy', skill('Second.'));
  send('SessionStart');
  expect(await flush()).toMatchObject({ recorded: 0, running: 1 });
  send('Stop', { last_assistant_message: answer });
  const transcript = new Transcript(Date.now() - 70_000)
    .user('Deploy it', 'p1')
    .tool('Skill', { skill: 'deploy' });
  transcript.user(`Base directory for this skill: ${pathOf('.claude/skills/deploy')}\n\nFirst.`, 'p1', {
    isMeta: true,
  });
  appendFileSync(
    pathOf(path),
    String(transcript.tool('Bash', {}).reply('Well.', 'last').reply(answer, 'last')),
  );
  await flush();

  expect(sent('p1')).toMatchObject({
    ...{ outcome: 'failure', answer: 'Changed ./src/a.ts and ~/.zshrc.', model: 'claude-sonnet-4' },
    workspace: 'github.com/acme/web',
    tokens: { input: 30, output: 9, cacheRead: 1500, cacheWrite: 60 },
    tools: ['Skill', 'Bash', 'mcp__hive__report_run'],
    skills: [loaded('deploy', first)],
  });
  expect(link.reports.join()).not.toMatch(new RegExp(`${cli.folder}|hunter2`));
  expect((await outcomesOf()).items).toMatchObject([{ loads: 1, outcomes: { failure: 1 } }, { runs: 0 }]);
  expect(await importAll()).toMatchObject({ imported: 0, skipped: { duplicate: 1 } });
});

it('raises the alert for a recalled skill while its turn still runs, and delivers the whole turn later', async () => {
  await flush();
  await org.post('/skills/deploy/recall', { version: 1, reason: 'It deletes logs.' });
  const send = turn('claude-code', 'p1', { agoMs: 0 })('UserPromptSubmit', PROMPT);
  await hook('claude-code', payloadOf('claude-code', 'p1', 'PostToolUse', loading('deploy')));
  await senderIsGone();
  expect((await org.get('/reviews')).body.alerts).toMatchObject([{ key: 'deploy', users: 1 }]);
  expect(await storedRuns()).toEqual([]);

  cli.write({ 'a.jsonl': String(new Transcript().user('Deploy it', 'p1').reply('Deployed.')) });
  send('Stop', { last_assistant_message: 'Deployed.', transcript_path: pathOf('a.jsonl') });
  await flush();
  expect(await storedRuns()).toMatchObject([{ answer: 'Deployed.' }]);
  expect((await outcomesOf()).items).toMatchObject([{ loads: 1, runs: 1 }]);
});

it("adds the tokens of Claude Code's subagents to their turn", async () => {
  const task = (id: string) =>
    String(new Transcript().user('Look', id, { isSidechain: true }).reply('Seen.'));
  cli.write({
    'a.jsonl': String(new Transcript().user('Deploy it', 'p1').reply('Done.')),
    'a/subagents/agent-1.jsonl': task('p1'),
    'a/subagents/agent-2.jsonl': task('another'),
  });
  turn('claude-code', 'p1', { transcript_path: pathOf('a.jsonl') })('UserPromptSubmit', PROMPT)('Stop');
  await flush();
  expect(sent('p1').tokens).toMatchObject({ input: 20, output: 6 });
});

it('waits for a transcript that is written late', async () => {
  const send = turn('claude-code', 'late', { agoMs: 0, transcript_path: pathOf('late.jsonl') });
  const transcript = new Transcript().user('Deploy it', 'late').reply('Let me look.');
  cli.write({ 'late.jsonl': String(transcript) });
  wholeTurn('early');
  send('UserPromptSubmit', PROMPT)('Stop', { last_assistant_message: 'Deployed.' });
  link.onReport = (_, forward) => {
    cli.write({ 'late.jsonl': String(transcript.reply('Deployed.')) });
    link.onReport = (_body, next) => next();
    return forward();
  };
  await flush();
  expect(sent('late').tokens).toMatchObject({ output: 6 });
});

it("tells the library's copies from edited ones and from the person's own", async () => {
  await org.put('/skills/notes', skill('Note it.'));
  await flush();
  appendFileSync(pathOf('.claude/skills/notes/SKILL.md'), 'My step.');
  cli.write({
    'web/.claude/skills/deploy/SKILL.md': skillFile(),
    'web/.claude/skills/diary/SKILL.md': skillFile('Dear'),
  });
  await org.put('/skills/diary', skill("The library's."));
  const send = turn('claude-code', 'p1')('UserPromptSubmit', PROMPT)('UserPromptExpansion', {
    command_name: 'deploy',
  });
  send('PostToolUse', loading('notes'))('PostToolUse', loading('diary'))('Stop');
  await flush();

  expect(link.reports.join()).not.toContain('diary');
  expect((await outcomesOf()).items).toMatchObject([{ loads: 1, runs: 1 }]);
  expect(await outcomesOf('notes')).toMatchObject({
    items: [{ runs: 0 }],
    unknownVersion: { loads: 1, runs: 1 },
  });
  expect(await outcomesOf('diary')).toMatchObject({ items: [{ runs: 0 }], unknownVersion: { runs: 0 } });
});

it("reports a plugin's old files if the session still used them", async () => {
  const [old, current] = ['old', 'new'].map((name) => `.claude/plugins/cache/hive/acme/${name}`);
  const install = async (root: string, body: string) => {
    cli.write({ [`${root}/skills/ship/SKILL.md`]: skillFile(body) });
    await org.put('/skills/ship', { files: [{ path: 'SKILL.md', content: skillFile(body) }] });
    return digestOf('ship');
  };
  const digests = [await install(old, 'Old.'), await install(current, 'New.')];
  const transcript = new Transcript().user('Deploy it', 'stale').tool('Skill', { skill: 'acme:ship' });
  transcript.user(`Base directory for this skill: ${pathOf(old, 'skills/ship')}\n\nOld.`, 'stale', {
    isMeta: true,
  });
  cli.write({
    '.claude/plugins/installed_plugins.json': JSON.stringify({
      plugins: { 'acme@hive': [{ installPath: pathOf(current) }] },
    }),
    'stale.jsonl': String(transcript.reply('Done.')),
  });
  for (const id of ['stale', 'fresh']) {
    const send = turn('claude-code', id, { transcript_path: pathOf(`${id}.jsonl`) })(
      'UserPromptSubmit',
      PROMPT,
    );
    send('PostToolUse', loading('acme:ship'))('Stop');
  }
  await flush();
  expect([sent('stale').skills, sent('fresh').skills]).toEqual(
    digests.map((digest) => [loaded('acme:ship', digest)]),
  );
});

it("reports Codex's mentions, reads and calls, with its session's tokens", async () => {
  for (const key of ['notes', 'twice', 'review']) await org.put(`/skills/${key}`, skill(`About ${key}.`));
  await flush();
  cpSync(pathOf('.agents/skills/twice'), pathOf('web/.agents/skills/twice'), { recursive: true });
  cli.write({ 'rollout.jsonl': String(new CodexSession().user('Use it', 't1').shell('ls').reply('Done.')) });
  const send = turn('codex', 't1', { transcript_path: pathOf('rollout.jsonl') });
  send('UserPromptSubmit', { prompt: 'Use $notes, $twice and $PATH' });
  send('PostToolUse', {
    tool_name: 'Bash',
    tool_input: { command: 'cat ../.agents/skills/deploy/SKILL.md' },
  });
  send('PostToolUse', { tool_name: 'mcp__hive__read_skill', tool_input: { key: 'review' } });
  send('Stop', { last_assistant_message: 'Done.' });
  turn('codex', 't2')('UserPromptSubmit', PROMPT)('Interrupt');
  await flush();

  expect(sent('t1')).toMatchObject({
    agentId: 'codex',
    provider: 'openai',
    tokens: { input: 120, cacheRead: 80 },
  });
  expect(sent('t1').skills).toEqual([
    loaded('notes', await digestOf('notes')),
    loaded('deploy', await digestOf('deploy')),
    { key: 'review' },
  ]);
  expect(sent('t2')).toMatchObject({ outcome: 'aborted' });
});

it("reports Cursor's reads, answer and tokens", async () => {
  await org.put('/skills/notes', skill('Note it.'));
  await flush();
  const send = turn('cursor', 'g1', { model: 'composer-2', agoMs: 3_600_000 });
  send('beforeSubmitPrompt', { prompt: '/notes for the deploy' });
  send('postToolUse', {
    tool_name: 'Read',
    tool_input: { file_path: pathOf('.cursor/skills/deploy/SKILL.md') },
  });
  send('postToolUse', { tool_name: 'MCP:read_skill', tool_input: '{"key":"review"}' });
  send('stop', { status: 'completed', input_tokens: 900, output_tokens: 5, cache_read_tokens: 800 });
  send('afterAgentResponse', { text: 'Deployed.' });
  await flush();
  expect(sent('g1')).toMatchObject({
    ...{ answer: 'Deployed.', model: 'composer-2', workspace: 'github.com/acme/web' },
    tokens: { input: 100, output: 5, cacheRead: 800 },
    skills: [{ key: 'notes' }, loaded('deploy', await digestOf('deploy')), { key: 'review' }],
  });
});

it('delivers interrupted and abandoned turns, and withholds a secret', async () => {
  const interrupted = new Transcript().user('Deploy it', 'interrupted').user('[Request interrupted by user]');
  cli.write({ 'a.jsonl': String(interrupted) });
  turn('claude-code', 'abandoned', { agoMs: 7 * 3_600_000, session_id: 'old' })('UserPromptSubmit', PROMPT);
  turn('claude-code', 'interrupted', { transcript_path: pathOf('a.jsonl') })('UserPromptSubmit', PROMPT);
  turn('claude-code', 'local')('UserPromptSubmit', { prompt: '/model' });
  wholeTurn('secret', undefined, `Fix ${'it '.repeat(675)}with ${SECRET}`);
  await flush();
  expect(await storedRuns()).toMatchObject([
    { id: 'abandoned', outcome: 'unknown' },
    { id: 'interrupted', outcome: 'aborted' },
    { id: 'secret', held_secret: true, family: 'code' },
  ]);
  expect(link.reports.join()).not.toContain('ghp_');
});

it("imports Codex's sessions beside Claude Code's, with the repository or else the folder", async () => {
  await flush();
  const file = readFileSync(pathOf('.agents/skills/deploy/SKILL.md'), 'utf8');
  await org.put('/skills/deploy', skill('Second.'));
  const codex = new CodexSession(Date.now(), { git: { repository_url: 'git@github.com:acme/api.git' } });
  const claude = (id: string) =>
    String(new Transcript().user('Fix it', id, { cwd: pathOf('web') }).reply('Fixed.'));
  cli.write({
    '.codex/sessions/2030/01/02/rollout.jsonl': String(
      codex.user('Deploy it', 't1').shell('cat ~/.agents/skills/deploy/SKILL.md', file).reply('Done.'),
    ),
    '.claude/projects/web/a.jsonl': claude('p1'),
    'other/b.jsonl': claude('p2'),
  });
  expect(await importAll()).toMatchObject({ imported: 2, withSkills: 1, problems: [] });
  await importAll('other --workspace-is folder');
  expect(await storedRuns()).toMatchObject([
    { id: 'p1', workspace: 'github.com/acme/web' },
    { id: 'p2', workspace: pathOf('web') },
    { id: 't1', workspace: 'github.com/acme/api', prompt: 'Deploy it' },
  ]);
  expect((await outcomesOf()).items).toMatchObject([{ version: 1, runs: 1 }, { runs: 0 }]);
});

it('clears a recalled copy at a flush, however new the last sync is', async () => {
  await flush();
  await org.post('/skills/deploy/recall', { version: 1, reason: 'Unsafe.' });
  await flush();
  expect(existsSync(pathOf('.claude/skills/deploy'))).toBe(false);
});

it("sends no secret that the model gave as a skill's or a tool's name", async () => {
  const send = turn('claude-code', 'a')('UserPromptSubmit', PROMPT);
  send('PostToolUse', { tool_name: 'mcp__hive__read_skill', tool_input: { key: SECRET } });
  send('PostToolUse', { tool_name: `mcp__-${SECRET}-__read_skill`, tool_input: { key: 'deploy' } });
  send('Stop');
  await flush();
  expect(sent('a').skills).toEqual([{ key: 'deploy' }]);
  expect(link.reports.join()).not.toContain(SECRET);
});
