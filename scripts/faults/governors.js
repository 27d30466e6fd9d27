// The people who decide what is served: teams, plugins, trust, evals and rollouts.
import { skillFiles, STEADY_SKILL, WORKSPACE } from './tenant.js';
import { until } from './until.js';
import { logWriter, review, withdraw } from './writing.js';

/** It names a new domain in each version, and so never has the same bytes twice. */
export const CHANGING_SKILL = 'links';
const PEOPLE = Array.from({ length: 24 }, (_, index) => `person-${index}`);
const STEPS = [20, 50];
/** The server weighs no arm with fewer people. */
const LEAST_IN_ARM = 5;
const RUNS_PER_PERSON = 6;
const WORKERS_MS = 120_000;

const jsonFile = (path, value) => ({ path, content: JSON.stringify(value) });

function teamOwner(context) {
  const { tenant, traffic, tally } = context;
  const write = logWriter(context);
  const key = 'payroll';
  const own = (owner) =>
    write('SkillOwnerChanged', 'PUT', `/skills/${key}/owner`, owner, () => ({
      key,
      owner: owner.team && owner,
    }));
  let edition = 0;
  return async () => {
    const team = `team-${++edition}`;
    const created = await tenant.write('PUT', `/teams/${team}`, { name: team });
    tenant.expect('TeamCreated', { team });
    await write('SkillInstalled', 'PUT', `/skills/${key}`, skillFiles(key, edition));
    await withdraw(context, 'restriction', {
      request: tenant.request(`/skills/${key}`, { token: tenant.agentKey }),
      isServed: ({ status }) => status === 200,
      write: () => own({ team, restricted: true }),
    });
    await own({ team: null, restricted: false });
    await write('TeamRemoved', 'DELETE', `/teams/${team}`, undefined, () => ({ team }));
    // Its response describes the team as it is now. Repeated this late, it must not bring the team back.
    const { status } = await traffic.insist(created.request, traffic.otherThan(created.node));
    tally.observe('sameResponse', status === 404, `The repeated PUT of the removed ${team} got ${status}`);
  };
}

/** Each version has another hook, for which it is held. */
function pluginAuthor(context) {
  const write = logWriter(context);
  let edition = 0;
  return async () => {
    const hooks = { Stop: [{ hooks: [{ type: 'command', command: `echo ${++edition}` }] }] };
    const files = [
      jsonFile('.claude-plugin/plugin.json', { name: 'kit', description: 'Tells when a turn ends.' }),
      jsonFile('hooks/hooks.json', { hooks }),
    ];
    await review(context, write, (await write('SkillHeld', 'PUT', '/skills/plugin:kit', { files })).body);
  };
}

/** The gate holds each update, and a worker releases it once its domain is trusted. */
function truster(context) {
  const { tenant } = context;
  const write = logWriter(context);
  const path = `/skills/${CHANGING_SKILL}`;
  let edition = 0;
  return async () => {
    if (edition++ === 0) await write('SkillInstalled', 'PUT', path, skillFiles(CHANGING_SKILL, 0));
    const domain = `skillhive-faults-${edition}.com`;
    const page = { path: 'links.md', content: `The guide is at https://${domain}/guide.\n` };
    const held = (await write('SkillHeld', 'PUT', path, skillFiles(CHANGING_SKILL, edition, page))).body;
    const policy = { trustedDomains: [domain] };
    await write('SettingsChanged', 'PATCH', '/settings', { policy }, () => ({ policy }));
    await until(`the release for ${domain}`, WORKERS_MS, async () => {
      return (await tenant.read(path, { token: tenant.agentKey })).digest === held.digest;
    });
    tenant.expect('SkillInstalled', held);
  };
}

function evaluator(context) {
  const { tenant, random } = context;
  const write = logWriter(context);
  const path = '/skills/forecasts';
  const query = { query: 'Look after the forecasts', should_trigger: true };
  let edition = 0;
  return async () => {
    const files = skillFiles('forecasts', ++edition, jsonFile('evals/eval_queries.json', [query]));
    const { digest, version } = (await write('SkillInstalled', 'PUT', path, files)).body;
    const { suite } = (await tenant.read(`${path}/review?version=${version}`)).evals;
    for (const passed of [true, random.odds(0.5)]) {
      const items = [{ ...query, trigger_rate: Number(passed), passed, takenBy: [] }];
      await write('SkillEvalRecorded', 'POST', `${path}/evals`, {
        digest,
        suiteDigest: suite.digest,
        agent: 'claude-code',
        model: 'large',
        triggers: { method: 'agent', items },
        displaces: [],
        cases: [],
      });
    }
  };
}

/** A person takes the steps. Half of the candidates then fail their runs, and the workers roll them back. */
function releaser(context) {
  const { tenant, random } = context;
  const write = logWriter(context);
  const key = 'tides';
  const path = `/skills/${key}`;

  const readAll = ({ id, candidate }, percent) =>
    Promise.all(
      PEOPLE.map(async (person) => {
        const { version } = await tenant.read(path, { token: tenant.agentKey, agent: person });
        const isCandidate = version === candidate.version;
        tenant.acknowledged.arms.push({ rollout: id, person, percent, isCandidate });
        return { person, version, isCandidate };
      }),
    );

  async function failCandidate(rollout, readers) {
    const runs = readers.flatMap(({ person, version, isCandidate }) =>
      Array(RUNS_PER_PERSON).fill({
        agentId: person,
        workspace: WORKSPACE,
        outcome: isCandidate ? 'failure' : 'success',
        skills: [{ key, version }, { key: STEADY_SKILL }],
      }),
    );
    const { body } = await tenant.write('POST', '/runs', { runs }, { token: tenant.agentKey });
    tenant.acknowledged.runIds.push(...body.items.map(({ id }) => id));
    await until(`the rollback of ${rollout.id}`, WORKERS_MS, async () => {
      return (await tenant.read(`${path}/rollout`)).status === 'rolled_back';
    });
    tenant.expect('SkillRolloutRolledBack', rollout);
  }

  let edition = 0;
  return async () => {
    if (edition++ === 0) await write('SkillInstalled', 'PUT', path, skillFiles(key, 0));
    await write('SkillInstalled', 'PUT', path, { ...skillFiles(key, edition), rollout: { steps: STEPS } });
    const rollout = await tenant.read(`${path}/rollout`);
    tenant.expect('SkillRolloutStarted', rollout);
    await readAll(rollout, STEPS[0]);
    await write('SkillRolloutAdvanced', 'POST', `${path}/rollout/promote`, { step: 'next' });
    await readAll(rollout, STEPS[1]);
    const readers = await readAll(rollout, STEPS[1]);

    const onCandidate = readers.filter(({ isCandidate }) => isCandidate).length;
    const canBeWeighed = Math.min(onCandidate, PEOPLE.length - onCandidate) >= LEAST_IN_ARM;
    if (random.odds(0.5) && canBeWeighed) await failCandidate(rollout, readers);
    else if (random.odds(0.5)) await write('SkillRolloutStopped', 'POST', `${path}/rollout/stop`, {});
    else await write('SkillRolloutCompleted', 'POST', `${path}/rollout/promote`, {});
  };
}

export const GOVERNORS = [
  { client: teamOwner, everyMs: 2000 },
  { client: pluginAuthor, everyMs: 2000 },
  { client: truster, everyMs: 3000 },
  { client: evaluator, everyMs: 2500 },
  { client: releaser, everyMs: 4000 },
];
