// The Monday benchmark's hooks, in a process of their own, so that no download delays their clock.
import { randomUUID } from 'node:crypto';
import { withConnection, withKey } from './lean-http.js';
import { timed } from './measure.js';

/** The hooks that `skillhive connect` prints give up after this. */
const GIVES_UP_MS = 5000;
const PROMPT = 'Find out why the nightly export fails, and fix it.';
const ANSWER = 'The export read a column that was renamed. It is fixed, and its test passes.';

/** What Claude Code posts for a turn that uses a skill. */
function eventsOf({ skill }) {
  const turn = { session_id: randomUUID(), prompt_id: randomUUID(), cwd: '/home/dev/exports' };
  const use = { tool_name: 'Skill', tool_input: { skill }, tool_use_id: randomUUID() };
  return [
    { ...turn, hook_event_name: 'UserPromptSubmit', prompt: PROMPT },
    { ...turn, hook_event_name: 'PostToolUse', ...use },
    { ...turn, hook_event_name: 'Stop', last_assistant_message: ANSWER },
  ].map((event) => ['/hooks', event]);
}

/** What `skillhive hook` sends for the same turn: the load while it runs, and then the run. */
function batchesOf({ skill }) {
  const sentAt = new Date().toISOString();
  const run = { id: randomUUID(), skills: [{ key: skill, loadedAt: sentAt }] };
  return [
    ['/runs/running', { runs: [run], sentAt }],
    ['/runs', { runs: [{ ...run, prompt: PROMPT, answer: ANSWER, outcome: 'unknown' }], sentAt }],
  ];
}

async function report({ base, agents }) {
  const [times, failures] = [[], []];
  const turnOf = (agent, number) =>
    withConnection(base, async (send) => {
      for (const [path, body] of number % 4 ? eventsOf(agent) : batchesOf(agent)) {
        const ms = await timed(() =>
          send(path, { ...withKey(agent.apiKey, body), expects: [200, 201, 202] }),
        );
        times.push(ms);
        if (ms > GIVES_UP_MS) failures.push('hooks: too late');
      }
    }).catch((error) => failures.push(`hooks: ${error.message}`));
  await Promise.all(agents.map(turnOf));
  return { times, failures };
}

process.on('message', async (message) => process.send(message === 'ready?' || (await report(message))));
