// The people and agents of one org. Each function gives the step that its client repeats.
import { COUNTED_SKILL, ON_DEMAND, skillFiles, STEADY_SKILL, WORKSPACE } from './tenant.js';
import { logWriter, review, withdraw } from './writing.js';

const SKILLS = ['backups', 'billing', 'deploys', 'incidents', 'releases', 'reviews'];
const MOST_IN_BATCH = 40;
const READS = [
  `/skills/${STEADY_SKILL}`,
  `/skills/${STEADY_SKILL}/files/SKILL.md`,
  '/skills',
  '/listing',
  '/search?q=releases',
  '/hive.git/info/refs?service=git-upload-pack',
  '/.well-known/agent-skills/index.json',
  '/reviews',
  '/activity?limit=20',
  '/feedback/stats',
  '/events/head',
];

function author(context) {
  const { random } = context;
  const write = logWriter(context);
  let edition = 0;
  return async () => {
    const key = random.pick(SKILLS);
    const { body } = await write('SkillHeld', 'PUT', `/skills/${key}`, skillFiles(key, ++edition));
    if (random.odds(0.8)) await review(context, write, body);
  };
}

/** A batch takes several commits, so a fault can leave a part of it written for the retry to finish. */
function bulkAuthor(context) {
  const write = logWriter(context);
  let edition = 0;
  const resultOf = ({ key, result, problem }) => {
    if (!result) throw new Error(`A batch refused ${key}: ${problem.detail}`);
    return result;
  };
  return async () => {
    edition++;
    const keys = Array.from(
      { length: 1 + context.random.below(MOST_IN_BATCH) },
      (_, index) => `bulk-${index}`,
    );
    const uploads = { items: keys.map((key) => ({ key, ...skillFiles(key, edition) })) };
    const resultsOf = ({ items }) => items.map(resultOf);
    const held = resultsOf((await write('SkillHeld', 'POST', '/batch/uploads', uploads, resultsOf)).body);
    const approvals = { items: held.map(({ key, digest }) => ({ key, digest })) };
    await write('SkillApproved', 'POST', '/batch/approvals', approvals, () => held);
  };
}

function keyHolder(context) {
  const write = logWriter(context);
  return async () => {
    const key = { name: 'visitor', role: 'viewer' };
    const { id, apiKey } = (await write('KeyIssued', 'POST', '/keys', key, ({ id }) => ({ keyId: id }))).body;
    await withdraw(context, 'revocation', {
      request: context.tenant.request(`/skills/${STEADY_SKILL}`, { token: apiKey }),
      isServed: ({ status }) => status === 200,
      write: () => write('KeyRevoked', 'DELETE', `/keys/${id}`, undefined, () => ({ keyId: id })),
    });
  };
}

/** Its runs have no ids, so only the Idempotency-Key keeps a retry from counting again. */
function reporter({ tenant, random }) {
  const run = () => ({
    prompt: `Fix the ${random.pick(SKILLS)} job that failed with code ${random.below(1000)}`,
    outcome: random.odds(0.8) ? 'success' : 'failure',
    workspace: WORKSPACE,
    model: random.pick(['small', 'large']),
    skills: [{ key: STEADY_SKILL }],
  });
  return async () => {
    const runs = Array.from({ length: 1 + random.below(8) }, run);
    const { body } = await tenant.write('POST', '/runs', { runs }, { token: tenant.agentKey });
    tenant.acknowledged.runIds.push(...body.items.map(({ id }) => id));
  };
}

function reader({ tenant, random }) {
  return async () => {
    const path = random.pick(READS);
    const body = await tenant.read(path);
    if (path === '/events/head') tenant.acknowledged.heads.set(body.position, body.hash);
  };
}

function agent({ tenant, traffic }) {
  const asAgent = { token: tenant.agentKey };
  const load = tenant.request('/tools/read_skill');
  traffic.on('attempted', ({ request, status }) => {
    if (request.path === load.path && [200, 'lost'].includes(status)) tenant.acknowledged.mostLoads++;
  });
  const params = { name: 'read_skill', arguments: { key: STEADY_SKILL } };
  return async () => {
    await tenant.write('POST', '/tools/read_skill', { key: COUNTED_SKILL }, asAgent);
    const { body } = await tenant.write(
      'POST',
      '/mcp',
      { jsonrpc: '2.0', id: 1, method: 'tools/call', params },
      asAgent,
    );
    const { isError, content } = body.result ?? { isError: true };
    if (isError && !content?.[0].text.startsWith('unavailable:'))
      throw new Error(`MCP responded ${JSON.stringify(body)}`);
  };
}

function operator({ tenant, random }) {
  return async () => {
    const path = `/automations/${random.pick(ON_DEMAND)}/run`;
    const started = await tenant.write('POST', path, undefined, { mayRefuse: ['conflict'] });
    if (started) tenant.acknowledged.manualRunIds.push(started.body.id);
  };
}

function pullRunner({ tenant, tally }) {
  const { results } = tenant.acknowledged;
  const asRunner = { token: tenant.agentKey, mayRefuse: ['lease_lost'] };
  return async () => {
    const { lease } = (await tenant.write('POST', '/leases', {}, asRunner)).body;
    if (!lease) return;
    const { runId, token } = lease;
    tally.observe('firings', !results.has(runId), `the ended run ${runId} was handed out again`);
    const result = { token, status: 'completed', output: `Done, as number ${results.size}.` };
    if (await tenant.write('POST', `/leases/${runId}/result`, result, asRunner))
      results.set(runId, result.output);
  };
}

/** It goes on after the others, to finish what they started. */
export const PULL_RUNNER = { client: pullRunner, everyMs: 700, drains: true };

export const BULK_AUTHOR = { client: bulkAuthor, everyMs: 4000 };

export const CLIENTS = [
  { client: author, everyMs: 1000 },
  { client: keyHolder, everyMs: 1500 },
  { client: reporter, everyMs: 600, isAgents: true },
  { client: reader, everyMs: 150, isAgents: true },
  { client: agent, everyMs: 600, isAgents: true },
  { client: operator, everyMs: 2500 },
  PULL_RUNNER,
];
