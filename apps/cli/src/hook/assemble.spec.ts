import fc from 'fast-check';
import { TURN_ABANDONED_AFTER_MS } from '#libs/shared/contracts';
import { turnsOf } from './assemble.js';
import type { HookEvent } from './event.js';
import { eventOf } from './payload.js';

const COMMON = { agent: 'claude-code', sessionId: 's', owner: 'ada', visibility: 'shared' } as const;
const LOAD = { name: 'deploy', overMcp: false, at: 1, folder: '/s/deploy', copy: { digest: 'd1' } };

const inOrder = (...events: Partial<HookEvent>[]) =>
  events.map((event, at) => ({ ...COMMON, turnId: 'a', at, ...event }) as HookEvent);
const turns = (events: HookEvent[], now = 100) => turnsOf(events, now).map(({ turn }) => turn);
const prompt = { kind: 'prompt', prompt: 'Fix it' } as const;

it('gives the same turns however often events repeat, and in whichever order they are listed', () => {
  const events = inOrder(
    prompt,
    { kind: 'step', tool: 'Skill', loads: [LOAD] },
    { kind: 'step', reported: 'partial' },
    { kind: 'end', answer: 'Half done.' },
    { ...prompt, turnId: 'b' },
  );
  expect(turns(events)).toMatchObject([
    { id: 'a', prompt: 'Fix it', answer: 'Half done.', reported: 'partial', skills: [LOAD], isOpen: false },
    { id: 'b', isOpen: true },
  ]);
  const listed = fc.array(fc.constantFrom(...events)).chain((repeats) => {
    const all = [...events, ...repeats];
    return fc.shuffledSubarray(all, { minLength: all.length });
  });
  fc.assert(
    fc.property(listed, (shuffled) => void expect(turns(shuffled)).toEqual(turns(events))),
    { seed: 1 },
  );
});

it.each([
  ['the next prompt', [prompt, { ...prompt, turnId: 'b' }], 100, false],
  ["the session's end", [prompt, { kind: 'close' }], 100, false],
  ['a long silence', [prompt], TURN_ABANDONED_AFTER_MS, false],
  ['a compaction', [prompt, { kind: 'open' }], 100, true],
  ["an earlier session's end", [{ kind: 'close' }, prompt], 100, true],
] as const)('knows whether %s leaves a turn open', (_, events, now, isOpen) => {
  expect(turns(inOrder(...events), now)[0]).toMatchObject({ id: 'a', isOpen });
});

it('keeps both copies of a skill that was updated during a turn', () => {
  const updated = { ...LOAD, copy: { digest: 'd2' } };
  const events = inOrder(prompt, { kind: 'step', loads: [LOAD] }, { kind: 'step', loads: [updated] });
  expect(turns(events)).toMatchObject([{ skills: [LOAD, updated] }]);
});

it('gives events without a turn to the one that is running', () => {
  const events = inOrder(prompt, prompt, { kind: 'end', isAborted: true }, prompt);
  expect(turns(events.map((event) => ({ ...event, turnId: undefined })))).toMatchObject([
    { isInterrupted: true, isOpen: false },
    { isOpen: true },
  ]);
});

it('shares a turn only if all of it was shared', () => {
  const [hooked] = turnsOf(inOrder({ ...prompt, visibility: 'private' }, { kind: 'end' }), 100);
  expect(hooked.visibility).toBe('private');
});

it('makes turns of any payload, and keeps no output of a tool', () => {
  const or = (...values: unknown[]) => fc.oneof(fc.constantFrom(...values), fc.jsonValue({ maxDepth: 2 }));
  const payload = fc.record({
    hook_event_name: fc.constantFrom('UserPromptSubmit', 'PostToolUse', 'Stop', 'stop', 'afterAgentResponse'),
    ...{ session_id: or('s'), turn_id: or('t'), cwd: or('/nowhere', '\0'), transcript_path: or('\0') },
    ...{ prompt: or('$a [$b](c/SKILL.md) /d'), text: or(''), last_assistant_message: or(''), model: or('') },
    tool_name: or('Skill', 'Bash', 'Read', 'MCP:read_skill', 'mcp__hive__report_run'),
    tool_input: or({ skill: '../a' }, { key: 'a' }, { command: 'cat SKILL.md' }, '{"outcome":"success"}'),
    tool_response: fc.constant('OUTPUT'),
    input_tokens: or(1e300, -1),
  });
  const folders = { home: '/nowhere', skills: '/nowhere/skills' };
  fc.assert(
    fc.property(fc.constantFrom('claude-code', 'codex', 'cursor'), payload, (agent, fields) => {
      const event = eventOf(agent, fields, folders, 1);
      if (!event) return;
      expect(JSON.stringify(event)).not.toContain('OUTPUT');
      expect(turns([{ ...COMMON, ...event }])).toMatchObject([
        { id: expect.stringMatching(/^[!-~]{1,200}$/) },
      ]);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
