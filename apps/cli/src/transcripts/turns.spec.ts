import fc from 'fast-check';
import { verdictOn } from '#libs/formats/evidence';
import { Transcript } from '../../../../test/learning/hooks/transcript.js';
import { readLine } from './entry.js';
import { TurnReader } from './turns.js';

function turnsOf(transcript: Transcript | string) {
  const reader = new TurnReader();
  const lines = String(transcript).split('\n').map(readLine);
  const ended = lines.map((line) => (line?.kind === 'message' ? reader.read(line.entry) : undefined));
  return [...ended, reader.end()].filter((turn) => !!turn);
}

const begun = () => new Transcript(0).user('Fix the build', 'p1');

it('joins the lines of the last reply, and leaves out what is not the conversation', () => {
  const transcript = begun()
    .reply('Let me look.')
    .tool('Skill', { skill: 'acme:deploy' })
    .tool('Skill', { skill: 'missing' }, true)
    .user('The body of the skill', 'p1', { isMeta: true })
    .user('A task for a subagent', 'p2', { isSidechain: true })
    .user('A summary so far', 'p3', { isCompactSummary: true })
    .reply('Fixed.', 'last')
    .reply('Tests pass.', 'last');
  expect(turnsOf(transcript)).toMatchObject([
    {
      id: 'p1',
      prompt: 'Fix the build',
      answer: 'Fixed.\nTests pass.',
      skills: [{ name: 'acme:deploy', at: 4000, overMcp: false }],
      isOpen: false,
      endedAt: 11_000,
    },
  ]);
});

it.each([
  [
    '<command-message>x</command-message>\n<command-name>/deploy</command-name>\n<command-args>web</command-args>',
    '/deploy web',
  ],
  ['<ide_opened_file>a.ts</ide_opened_file>\nFix it<system-reminder>Be brief.</system-reminder>', 'Fix it'],
  ['What does <command-name>/x</command-name> mean?', 'What does <command-name>/x</command-name> mean?'],
  ['<bash-input>ls</bash-input>', undefined],
])('reads %j as the prompt %j', (text, prompt) => {
  expect(turnsOf(new Transcript().user(text))).toMatchObject([{ prompt }]);
});

it('passes over the copy of a request that Claude Code keeps', () => {
  const line = { type: 'api-request-blob', sessionId: 's', message: { role: 'user', content: 'Fix it' } };
  expect(readLine(JSON.stringify(line))).toEqual({ kind: 'bookkeeping' });
});

it('counts what is typed while a turn runs', () => {
  const feedback = [{ type: 'tool_result' }, { type: 'text', text: 'Not that file' }];
  expect(turnsOf(begun().reply('On it.').user('And the docs', 'p1').user(feedback, 'p1'))).toMatchObject([
    { prompt: 'Fix the build', asides: 2 },
  ]);
});

it('finds a prompt after a local command, under its id or in its output’s message', () => {
  const output = '<local-command-stdout>Done</local-command-stdout>';
  const local = () => new Transcript(0).user('<command-name>/model</command-name>', 'p1');
  const turns = [
    { prompt: '/model', hasReply: false },
    { prompt: 'Fix it', answer: 'Fixed.' },
  ];
  expect(turnsOf(local().user(output, 'p1').user('Fix it', 'p1').reply('Fixed.'))).toMatchObject(turns);
  expect(turnsOf(local().user(`${output}\nFix it`, 'p2').reply('Fixed.'))).toMatchObject(turns);
});

const API_ERROR = { isApiErrorMessage: true };

it.each([
  ['aborted', begun().user([{ type: 'text', text: '[Request interrupted by user for tool use]' }])],
  ['unknown', begun().reply('API Error: 529', 'e', API_ERROR)],
  ['unknown', begun().reply('API Error: 529', 'e', API_ERROR).reply('Fixed.')],
  ['unknown', begun().tool('Bash', {}, true).reply('Fixed.')],
])('finds the outcome %s', (outcome, transcript) => {
  expect(turnsOf(transcript)).toMatchObject([{ isOpen: false }]);
  expect(turnsOf(transcript).map(verdictOn)).toMatchObject([{ outcome }]);
});

it('keeps the turns before the place where a file is torn', () => {
  const whole = String(begun().reply('Fixed.').user('And the tests', 'p2').tool('Bash', {}).reply('Done.'));
  fc.assert(
    fc.property(fc.integer({ min: whole.indexOf('And the tests'), max: whole.length - 2 }), (end) => {
      const [first, ...rest] = turnsOf(whole.slice(0, end));
      expect(first).toMatchObject({ id: 'p1', answer: 'Fixed.' });
      expect(rest.filter(({ isOpen }) => !isOpen)).toEqual([]);
    }),
    { seed: 1 },
  );
});

it('makes at most one more turn of any message', () => {
  fc.assert(
    fc.property(fc.jsonValue(), fc.jsonValue(), (content, block) => {
      expect(turnsOf(begun().user(content).reply({ type: 'tool_use', input: block })).length).toBeLessThan(3);
    }),
    { seed: 1 },
  );
});
