import { CodexSession } from '../../learning/hooks/codex-session.js';
import { Transcript } from '../../learning/hooks/transcript.js';
import { HOUR_MS } from '../../learning/drafts/drafting.js';
import {
  cli,
  enrol,
  flush,
  link,
  org,
  pathOf,
  sentRuns,
  server,
  storedRuns,
  turn,
  wholeTurn,
} from './laptop.js';

const PROMPT = 'Build the billing client again from the new API specification';
const ANSWER =
  'I fetched the specification, regenerated the billing client and updated its caller. All four of the tests pass now.';
const STEPS = [
  { kind: 'command', command: 'make client' },
  { kind: 'edit', path: 'src/billing.ts' },
  { kind: 'command', command: 'npm test', check: true },
];

const work = (transcript: Transcript) =>
  transcript
    .tool('Bash', { command: 'cd /srv/app && ls && make client' })
    .tool('Edit', { file_path: '/srv/app/src/billing.ts' })
    .tool('Bash', { command: 'npm test | tail -1' }, false, 'OUTPUT Tests: 4 passed, 4 total')
    .reply(ANSWER);
const begun = (prompt = PROMPT) => new Transcript(Date.now() - 90_000).user(prompt, 'p1');
const byKey = () => ({ env: { SKILLHIVE_URL: server.url, SKILLHIVE_TOKEN: org.apiKey } });

function hooked(): void {
  const send = turn('claude-code', 'p1', { transcript_path: pathOf('a.jsonl'), cwd: '/srv/app' });
  send('UserPromptSubmit', { prompt: PROMPT })('Stop', { last_assistant_message: ANSWER });
}

async function pass(): Promise<void> {
  server.clock.advance(6 * HOUR_MS);
  await org.drain();
}

beforeEach(() => cli.write({ 'a.jsonl': String(work(begun())) }));

it.each([
  ['a private device', {}, undefined],
  ['a device that agreed to share text alone', { visibility: 'shared' }, undefined],
  ['a turn from before the agreement', { visibility: 'shared', stepsSince: Date.now() + HOUR_MS }, undefined],
  ['a device that shares steps', { visibility: 'shared', stepsSince: 1 }, STEPS],
] as const)('sends the right steps for %s', async (_name, choices, steps) => {
  await enrol(org, choices);
  hooked();
  await flush();
  expect(sentRuns().map((run) => run.steps)).toEqual([steps]);
  expect(link.reports.join()).not.toContain('OUTPUT');
});

it('sends no steps that still wait when the person stops sharing', async () => {
  await enrol(org, { visibility: 'shared', stepsSince: 1 });
  hooked();
  link.isDown = true;
  await flush(1);
  link.isDown = false;
  await enrol(org);
  await flush();
  expect(sentRuns()).toEqual([expect.not.objectContaining({ steps: expect.anything() })]);
});

it("gives a correction the whole task's steps, and reads Codex as it reads Claude Code", async () => {
  const first = begun().tool('Bash', { command: 'make fetch' }).reply('Done.');
  const codex = new CodexSession()
    .user(PROMPT, 'c1')
    .shell('cat a')
    .shell('make x', '', 2)
    .shell('make client');
  cli.write({
    'a.jsonl': String(work(first.user('No, that is wrong. The client is still the old one.', 'p2'))),
    'b.jsonl': String(codex.reply(ANSWER)),
  });
  expect((await cli.json('runs import a.jsonl b.jsonl --shared --dry-run')).turns).toMatchObject([
    { outcome: 'failure' },
    { outcome: 'success', task: PROMPT, steps: [{ command: 'make fetch' }, ...STEPS] },
    { steps: [STEPS[0]] },
  ]);
});

it('shares an imported run by its id as it was shown, behind the watermark, and takes it back', async () => {
  await cli.ok('runs import a.jsonl');
  await pass();
  expect(await storedRuns()).toMatchObject([{ provenance: 'private', steps: null }]);
  const { items } = await cli.json('runs share a.jsonl --dry-run');
  expect(items).toMatchObject([{ id: 'p1', prompt: PROMPT, answer: ANSWER, steps: STEPS }]);

  const unasked = await cli.run('runs share p1');
  expect(unasked).toMatchObject({
    code: 2,
    stdout: expect.stringContaining('check npm test'),
    stderr: expect.stringContaining('--yes'),
  });
  const colleague = await org.as('member');
  const found = async () =>
    JSON.stringify((await colleague.post('/tools/search_memory', { query: 'billing', scope: 'all' })).body);
  expect(await found()).not.toContain(PROMPT);

  expect(await cli.ok('runs share p1 --yes')).toContain('runs share --undo p1');
  expect(await storedRuns()).toMatchObject([{ provenance: 'shared', prompt: PROMPT, steps: STEPS }]);
  expect(await found()).toContain(PROMPT);
  await pass();
  expect(await org.items('/drafts')).toMatchObject([{ evidence: [{ runId: 'p1' }] }]);

  expect(await cli.json('runs share p1 --undo')).toMatchObject({ items: [{ id: 'p1' }] });
  expect(await storedRuns()).toMatchObject([{ provenance: 'private', prompt: PROMPT, steps: null }]);
  expect(await found()).not.toContain(PROMPT);
  expect(await org.items('/drafts')).toEqual([]);
});

it('shares a run that waits in the spool, and counts it once', async () => {
  hooked();
  await cli.ok('runs share a.jsonl --yes');
  expect(await flush()).toMatchObject({ recorded: 0 });
  expect(await storedRuns()).toMatchObject([
    { provenance: 'shared', steps: STEPS, meta: { source: 'hook' } },
  ]);
});

it('shares the text of a run that has no transcript', async () => {
  wholeTurn('p9');
  await flush();
  await cli.ok('runs share p9 --yes');
  expect(await storedRuns()).toMatchObject([{ provenance: 'shared', prompt: 'Fix p9', steps: null }]);
});

it('takes the latest turn here that did something, though it was never reported', async () => {
  const path = '.claude/projects/app/s.jsonl';
  const session = String(work(begun()).user('Perfect, thanks!', 'p2').reply('You are welcome.'));
  cli.write({ [path]: session });
  expect((await cli.run('runs share --yes')).stderr).toContain('No turn of an agent has ended in');
  cli.write({ [path]: session.replaceAll('/srv/app', cli.folder) });
  await cli.ok('runs share --yes');
  expect(await storedRuns()).toMatchObject([{ id: 'p1', provenance: 'shared', steps: STEPS }]);
  expect((await cli.json('runs share session-1 --dry-run')).items).toHaveLength(2);
});

it("shares neither another's run nor one with a secret", async () => {
  const other = await org.as('member');
  await other.post('/runs', { id: 'p1', prompt: 'Theirs' });
  expect((await cli.run('runs share a.jsonl --yes', byKey())).stderr).toContain("another's key");
  cli.write({ 'b.jsonl': String(work(begun(`Use ghp_${'aB3dE6gH9'.repeat(4)}`))) });
  expect((await cli.run('runs share b.jsonl --yes')).stderr).toContain('holds a secret');
  expect(await storedRuns()).toMatchObject([{ provenance: 'private', prompt: 'Theirs', steps: null }]);
});
