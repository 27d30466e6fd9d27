import fc from 'fast-check';
import { CodexSession } from '../../../../test/learning/hooks/codex-session.js';
import { readLine } from './entry.js';
import { TranscriptReader } from './reader.js';

function turnsOf(session: CodexSession | string) {
  const reader = new TranscriptReader();
  const ended = String(session)
    .split('\n')
    .flatMap((line) => reader.read(readLine(line)) ?? []);
  return [...ended, ...reader.end()];
}

const FILE = '---\nname: deploy\n---\nShip it.\n';
const begun = (meta = {}) => new CodexSession(0, meta).user('Fix the build', 't1');

it('gives each turn its own prompt, answer, tokens and loads', () => {
  const session = begun({ git: { repository_url: 'https://ada:secret@GitHub.com/acme/web.git' } })
    .mention('notes', '/home/ada/.agents/skills/notes/SKILL.md', FILE)
    .shell('sed -n 1,200p .agents/skills/deploy/SKILL.md', FILE)
    .shell('cat missing/SKILL.md', 'No such file', 1)
    .mcp('read_skill', { key: 'review' })
    .mcp('read_skill', { key: 'gone' }, 'failed')
    .reply('Fixed.')
    .user('And the docs', 't2')
    .tokens(false)
    .mcp('report_run', { outcome: 'success' })
    .event({ type: 'turn_aborted' });
  expect(turnsOf(session)).toMatchObject([
    {
      ...{ id: 't1', sessionId: 'thread-1', prompt: 'Fix the build', answer: 'Fixed.', model: 'gpt-5' },
      repository: 'github.com/acme/web',
      tokens: { input: 300, output: 35, cacheRead: 200 },
      tools: new Set(['Bash', 'mcp__hive__read_skill']),
      skills: [
        { name: 'notes', body: 'Ship it.\n' },
        { name: 'deploy', folder: '/srv/app/.agents/skills/deploy', body: 'Ship it.\n' },
        { name: 'review', overMcp: true },
      ],
      isReported: false,
    },
    { id: 't2', isInterrupted: true, tokens: { output: 7 }, skills: [], isReported: true, isOpen: false },
  ]);
});

it('reads the sessions of releases that named no turns', () => {
  const call = { type: 'function_call', name: 'shell', call_id: 'c' };
  const input = { command: ['bash', '-lc', 'cat SKILL.md'], workdir: '/skills/deploy' };
  const output = JSON.stringify({ output: FILE, metadata: { exit_code: 0 } });
  const session = new CodexSession(0)
    .event({ type: 'user_message', message: 'One' })
    .add('turn_context', { model: 'gpt-5' })
    .add('response_item', { ...call, arguments: JSON.stringify(input) })
    .add('response_item', { type: 'function_call_output', call_id: 'c', output })
    .event({ type: 'agent_message', message: 'Done.' })
    .event({ type: 'user_message', message: 'Two' });
  const [first, second] = turnsOf(session);
  expect(first).toMatchObject({
    prompt: 'One',
    answer: 'Done.',
    skills: [{ name: 'deploy', body: 'Ship it.\n' }],
  });
  expect(second).toMatchObject({ prompt: 'Two', model: 'gpt-5', id: expect.not.stringMatching(first.id) });
});

it("takes a subagent's task for no prompt", () => {
  const [turn] = turnsOf(begun({ source: { subagent: 'review' } }).reply('Done.'));
  expect(turn.prompt).toBeUndefined();
});

it('reads a turn alike from anywhere before its start', () => {
  const whole = String(begun().shell('ls').reply('Fixed.').user('More', 't2').shell('ls').reply('Done.'));
  const start = whole.lastIndexOf('\n', whole.indexOf('"t2"'));
  fc.assert(
    fc.property(fc.nat(start), (from) => {
      const turn = turnsOf(whole.slice(from)).at(-1);
      expect(turn).toMatchObject({ id: 't2', prompt: 'More', answer: 'Done.', tokens: { output: 14 } });
    }),
    { seed: 1 },
  );
});

it('bears any value in any field', () => {
  const session = begun()
    .mention('a', '/a/SKILL.md', FILE)
    .shell('cat a/SKILL.md')
    .mcp('read_skill', { key: 'a' });
  const text = String(session.reply('Fixed.'));
  const fields = [...new Set(Array.from(text.matchAll(/"(\w+)":/g), ([, name]) => name))];
  fc.assert(
    fc.property(fc.constantFrom(...fields), fc.jsonValue(), (field, odd) => {
      const lines = session.lines.map((line) =>
        JSON.stringify(line, (key, value) => (key === field ? odd : value)),
      );
      for (const turn of turnsOf(lines.join('\n'))) expect(turn.answer).toEqual(expect.any(String));
    }),
    { seed: 1, numRuns: 1000 },
  );
});
