// What developers' machines send: devices' reports, hooks' events and batches of runs.
import { STEADY_SKILL, WORKSPACE } from './tenant.js';
import { logWriter, withdraw } from './writing.js';

/** The agent whose loads all come with its runs. */
export const LAPTOP = 'laptop';

function device(context) {
  const { tenant, random } = context;
  const write = logWriter(context);
  const subject = ({ id }) => ({ deviceId: id });
  return async () => {
    const { id, token } = (await write('DeviceEnrolled', 'POST', '/devices', { name: LAPTOP }, subject)).body;
    const { digest } = await tenant.read(`/skills/${STEADY_SKILL}`, { token });
    const report = {
      agents: ['codex'],
      platform: 'linux',
      client: { version: '1.0.0' },
      copies: [{ agent: 'codex', place: 'skills', digest }],
      spool: { waiting: random.below(1000), dropped: 0 },
    };
    await tenant.write('PUT', `/devices/${id}/report`, report, { token });
    tenant.acknowledged.reports.push(`${id} 1 ${report.spool.waiting}`);
    await withdraw(context, 'revocation', {
      request: tenant.request(`/skills/${STEADY_SKILL}`, { token }),
      isServed: ({ status }) => status === 200,
      write: () => write('DeviceRevoked', 'DELETE', `/devices/${id}`, undefined, () => subject({ id })),
    });
  };
}

/** Claude Code's HTTP hooks, whose events reach either node. */
function httpHooks({ tenant }) {
  return async () => {
    const turn = { session_id: crypto.randomUUID(), prompt_id: crypto.randomUUID(), cwd: WORKSPACE };
    for (const event of [
      { hook_event_name: 'UserPromptSubmit', prompt: 'Follow the handbook.' },
      { hook_event_name: 'PostToolUse', tool_name: 'Skill', tool_input: { skill: STEADY_SKILL } },
      { hook_event_name: 'Stop', last_assistant_message: 'Done.' },
    ])
      await tenant.write('POST', '/hooks', { ...turn, ...event }, { token: tenant.agentKey });
    tenant.acknowledged.runIds.push(turn.prompt_id);
  };
}

/** As the command hooks' sender: one that was killed sends its batch again, and ratings follow later. */
function sender({ tenant, random }) {
  const { acknowledged } = tenant;
  const send = (path, body) => tenant.write('POST', path, body, { token: tenant.agentKey, agent: LAPTOP });
  const run = () => ({
    id: crypto.randomUUID(),
    workspace: WORKSPACE,
    outcome: 'success',
    skills: [{ key: STEADY_SKILL, version: 1, loadedAt: new Date().toISOString() }],
  });
  const sendBatch = async (runs) => (await send('/runs', { runs })).body.items.map(({ id }) => id);
  return async () => {
    const runs = Array.from({ length: 1 + random.below(20) }, run);
    const ids = await sendBatch(runs);
    acknowledged.runIds.push(...ids);
    acknowledged.loadsOnDisk += ids.length;
    for (const id of ids) acknowledged.outcomes.set(id, 'success');

    for (const [basis, outcome] of Object.entries({ reply: 'failure', person: 'partial' })) {
      const items = ids.filter(() => random.odds(0.4)).map((id) => ({ id, basis, outcome }));
      if (items.length > 0) await send('/runs/outcomes', { items });
      for (const { id } of items) acknowledged.outcomes.set(id, outcome);
    }
    if (random.odds(0.3)) await sendBatch(runs);
  };
}

export const LAPTOPS = [
  { client: device, everyMs: 2500 },
  { client: httpHooks, everyMs: 700 },
  { client: sender, everyMs: 1000 },
];
