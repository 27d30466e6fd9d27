// Every GET of the OpenAPI document is called without being named here. These tables hold what it cannot tell.
import { randomUUID } from 'node:crypto';
import { request } from '../../support/request.js';
import { skillText, words } from '../generated-skills.js';
import { upTo } from '../teamed-orgs.js';
import { heldUpload, reportOf, runOf, upload, zipOf } from './company.js';

const ORG = '/v1/orgs/{org}';

/** By the segment before the parameter. A route with a parameter that has no value is not covered. */
const parametersOf = (company) => ({
  orgs: `skills-${company.skills}`,
  skills: 'skill-0',
  files: 'SKILL.md',
  folders: 'skill-0',
  '{key}': company.folder.digest,
  teams: 'team-0',
  projects: 'web',
  profiles: 'cron',
  topics: 'habits',
  runs: 'latest',
  keys: company.people[0].key.id,
  devices: company.people[0].device.id,
  links: company.link.id,
  automations: company.automation.id,
  'automation-runs': company.execution.id,
});

const asAgent = ({ agent }) => ({ token: agent });
const described = () => ({ key: 'candidate', description: words(20) });
const refs = (company) => ({ ...asAgent(company), query: 'service=git-upload-pack' });

/** What differs from the owner's bare call: `token`, `query`, `body` or a parameter. Null leaves a route out. */
const CALLS = {
  'GET /skills/{key}/rollout': () => ({ skills: 'skill-1' }),
  'GET /skills/{key}/holdout': () => ({ skills: 'skill-2' }),
  'GET /skills/{key}/review': () => ({ skills: 'held-0' }),
  'GET /skills/{key}/incident': () => ({ query: 'version=1' }),
  'GET /skills/{key}/exposure': () => ({ query: 'version=1' }),
  'GET /skills/{key}/recall-preview': () => ({ query: 'version=2' }),
  'GET /feedback/inspect': () => ({ query: 'fingerprint=code|-|-|-|-' }),
  'GET /runs/own': () => ({ query: 'id=own' }),
  'GET /served': ({ people }) => ({ query: `key=${people[0].key.id}` }),
  'GET /search': (company) => ({ ...asAgent(company), query: `q=${words(3)}` }),
  'GET /registry/search': () => ({ query: 'q=skill' }),
  'GET /listing': asAgent,
  'GET /folders': asAgent,
  'GET /.well-known/agent-skills/index.json': asAgent,
  'GET /hive.git/info/refs': refs,
  'GET /projects/{project}/hive.git/info/refs': ({ owner }) => refs({ agent: owner }),
  'GET /profiles/{profile}/hive.git/info/refs': ({ owner }) => refs({ agent: owner }),
  'GET /v1/who': null,
  'GET /v1/session': null,
  'GET /v1/sessions': null,
  'GET /sso': null,
  'GET /sso/check': null,

  'POST /tools/{name}': (company) => ({ ...asAgent(company), tools: 'read_skill', body: { key: 'skill-0' } }),
  'POST /folders/fetches': ({ agent, folder: { key, digest } }) => ({
    token: agent,
    body: { items: [{ key, digest }] },
  }),
  'PUT /devices/{id}/report': ({ people, digests }) => ({
    token: people[0].device.token,
    body: reportOf(digests),
  }),
  'POST /devices': (company) => ({ ...asAgent(company), body: { name: 'spare' }, times: 3 }),
  'POST /runs': (company) => ({ ...asAgent(company), body: runOf(4) }),
  'POST /runs/running': (company) => ({ ...asAgent(company), body: { id: randomUUID(), prompt: words(9) } }),
  'POST /runs/outcomes': () => ({ body: { items: [{ id: 'own', outcome: 'failure', basis: 'reply' }] } }),
  'POST /route': (company) => ({ ...asAgent(company), body: { prompt: `Fix ${words(9)}` } }),
  'POST /audit': () => ({ body: upload() }),
  'POST /trigger-estimates': () => ({
    body: { ...described(), queries: [{ query: words(6), shouldTrigger: true }] },
  }),
  'POST /near-copies': () => ({ body: { skills: [described()] } }),
  'POST /selections/preview': () => ({ body: { team: 'team-1', include: ['skill-39', 'owner:team-1'] } }),
  'POST /policy/dry-run': () => ({ body: { requireApproval: true } }),
  'POST /curator/run': () => ({ body: { dryRun: true } }),
  'POST /keys': () => ({ body: { name: 'spare', role: 'agent' }, times: 5 }),
  'POST /links': () => ({ body: {}, times: 3 }),
  'PUT /teams/{id}': () => ({ body: { name: words(2) } }),
  'PUT /projects/{name}': () => ({ body: { include: ['skill-1*', words(1)] } }),
  'PUT /skills/{key}': () => ({ skills: 'skill-5', body: { ...upload(), force: true } }),
  'POST /imports': () => ({
    body: zipOf(upTo(5).map(() => [`${randomUUID()}/SKILL.md`, skillText()])),
    times: 2,
  }),
  'POST /skills/{key}/comments': () => ({ skills: 'skill-5', body: { version: 1, body: words(10) } }),
};

/** Writes that need another before them, or that undo each other. Each step is a route, a skill and a body. */
const SEQUENCES = {
  'hold, approve': async (send) => {
    const key = randomUUID();
    const { digest } = await send('PUT /skills/{key}', key, heldUpload());
    await send('POST /skills/{key}/approve', key, { digest });
  },
  'hold, reject': async (send) => {
    const key = randomUUID();
    const { digest } = await send('PUT /skills/{key}', key, heldUpload());
    await send('POST /skills/{key}/reject', key, { digest, reason: 'No.' });
  },
  'add, remove': async (send) => {
    await send('PUT /skills/{key}', 'passing', upload());
    await send('DELETE /skills/{key}', 'passing');
  },
  'update, recall, purge': async (send) => {
    const { version } = await send('PUT /skills/{key}', 'skill-6', { ...upload(), force: true });
    for (const verb of ['recall', 'purge'])
      await send(`POST /skills/{key}/${verb}`, 'skill-6', { version, reason: 'Wrong.' });
  },
  'roll out, promote': async (send) => {
    await send('PUT /skills/{key}', 'skill-7', { ...upload(), force: true, rollout: { steps: [50] } });
    await send('POST /skills/{key}/rollout/promote', 'skill-7', {});
  },
  ...Object.fromEntries(
    [
      ['disable', 'enable'],
      ['pin', 'unpin'],
      ['archive', 'restore'],
    ].map((verbs) => [
      verbs.join(', '),
      async (send) => {
        for (const verb of verbs) await send(`POST /skills/{key}/${verb}`, 'skill-8');
      },
    ]),
  ),
};

export async function routesOf(server) {
  const { paths } = await (await fetch(`${server.url}/openapi.json`)).json();
  return Object.entries(paths).flatMap(([path, item]) =>
    Object.entries(item).map(([verb, { description = '' }]) => {
      const method = verb.toUpperCase();
      const name = `${method} ${path.replace(`${ORG}/`, '/')}`;
      return { name, method, path, isOperators: description.includes("Needs the operator's token") };
    }),
  );
}

/** Undefined if a parameter has no value. */
function pathOf({ path }, values) {
  const segments = path
    .split('/')
    .map((part, at, all) => (part.startsWith('{') ? values[all[at - 1]] : part));
  return segments.includes(undefined) ? undefined : segments.join('/');
}

/** Adds the name of each route that it calls to `covered`. */
export function restCalls(server, routes, sample, covered) {
  function send(company, route, { token = company.owner, query, body, ...values }) {
    covered.add(route.name);
    const url = server.url + pathOf(route, { ...parametersOf(company), ...values });
    return request(query ? `${url}?${query}` : url, token, route.method, body);
  }
  const detailsOf = ({ name }, company) => CALLS[name]?.(company) ?? {};
  const single = routes
    .filter(
      ({ name, method, isOperators }) =>
        CALLS[name] ?? (method === 'GET' && !isOperators && !(name in CALLS)),
    )
    .filter((route) => pathOf(route, { ...parametersOf(sample), ...detailsOf(route, sample) }))
    .sort((left, right) => (right.method === 'GET') - (left.method === 'GET'))
    .map((route) => ({
      name: route.name,
      times: detailsOf(route, sample).times,
      run: async (company) => (await send(company, route, detailsOf(route, company))).arrayBuffer(),
    }));
  const sequences = Object.entries(SEQUENCES).map(([name, steps]) => ({
    name: `REST ${name}`,
    times: 2,
    run: (company) =>
      steps(async (step, skills, body) => {
        const route = routes.find((each) => each.name === step);
        return JSON.parse((await (await send(company, route, { skills, body })).text()) || '{}');
      }),
  }));
  return [...single, ...sequences];
}
