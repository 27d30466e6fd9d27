import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { jest } from '@jest/globals';
import { sha256 } from '#libs/shared/kernel';
import { Log } from '#libs/infra/platform';
import { bundle, bundleFiles, type BundleOptions } from '#test/bundles.js';
import { tablesHolding } from '#test/dump.js';
import { sharedServer, startOwnServer } from '#test/server.js';
import type { TestOrg } from '#test/http.js';
import { startModelServer, type ModelServer } from '#test/model-server.js';
import { skill } from '#test/skills.js';
import { hasRealServers } from '#test/storage.js';
import { BLOCKED, Cli, HELD } from '../../cli/cli.js';

const JOB = `cron_blueprint_${sha256('notes\njob\nops').slice(0, 32)}`;
const target = { profileId: 'ops' };

const server = await sharedServer();
let org: TestOrg;
let cli: Cli;
let models: ModelServer;

beforeAll(async () => {
  models = await startModelServer();
  server.allowFetch(models.host);
  cli = new Cli();
});
afterAll(async () => {
  cli.remove();

  await models.stop();
});
beforeEach(async () => {
  org = await server.createOrg();
  await org.put('/profiles/ops', {});
  cli.env = { SKILLHIVE_URL: server.url, SKILLHIVE_ORG: org.slug, SKILLHIVE_TOKEN: org.apiKey };
});

const add = (options?: BundleOptions, id = 'notes') => org.put(`/blueprints/${id}`, bundle(id, options));
const preview = async (id = 'notes') => (await org.post(`/blueprints/${id}/preview`, target)).body;
const confirm = ({ bundleId, confirmationDigest }, as = org, verb = 'activate') =>
  as.post(`/blueprints/${bundleId}/${verb}`, { ...target, confirmationDigest });
const activate = async (id?: string) => (await confirm(await preview(id))).body;
const previewUndo = async (id = 'notes') =>
  (await org.post(`/blueprints/${id}/preview-deactivation`, target)).body;
const deactivate = async (id?: string) => (await confirm(await previewUndo(id), org, 'deactivate')).body;
const events = async () => (await org.items('/events')).map(({ type }) => type);
const stateOf = async (key: string) => (await org.get(`/skills/${key}?profile=ops`)).body.state;
const put = (key: string, body?: string) => org.put(`/skills/${key}?profile=ops`, skill(body));
const flip = (key: string, action: string) => org.post(`/skills/${key}/${action}?profile=ops`);
const setPolicy = (policy: object) => org.patch('/settings', { policy });
const alike = (...keys: string[]) => Object.fromEntries(keys.map((key) => [key, 'Sort by date.']));

async function expectRefused(code: string, call: () => Promise<{ body }>) {
  const before = await events();
  expect((await call()).body.code).toBe(code);
  expect(await events()).toEqual(before);
}

describe('the catalog', () => {
  it('adds, replaces and removes a bundle, and erases what it no longer holds', async () => {
    const first = { automation: { prompt: 'The first wording.' } };
    const answers = [await add(first), await add(first), await add()];
    expect(answers.map(({ status, body }) => [status, body.change])).toEqual([
      [201, 'created'],
      [200, 'unchanged'],
      [200, 'updated'],
    ]);
    expect(await tablesHolding(server, 'The first wording.')).toEqual([]);

    const { body, headers } = await org.get('/blueprints/notes');
    expect((await org.post('/blueprints/notes/validate')).body).toEqual(body);
    expect((await org.get('/blueprints')).body).toMatchObject({ bundles: [body], items: [body] });
    expect((await org.delete('/blueprints/notes', { 'if-match': '"stale"' })).status).toBe(412);
    expect((await org.delete('/blueprints/notes', { 'if-match': headers.get('etag') })).status).toBe(200);
    expect((await org.get('/blueprints/notes')).status).toBe(404);
  });

  it('lists the first 64 as bundles, and all of them as items', async () => {
    await Promise.all(Array.from({ length: 65 }, (_, index) => add({}, `notes-${index}`)));
    const { summary } = (await org.get('/blueprints')).body;
    expect(summary).toEqual({ bundleCount: 64, invalidBundleCount: 0, truncated: true });
    expect(await org.items('/blueprints?limit=40')).toHaveLength(65);
  });

  it('stores nothing of a bundle whose skill fails', async () => {
    await expectRefused('invalid_skill', () => add({ skills: { notes: '' } }));
    await expectRefused('skill_audit_warning', () => add({ skills: { notes: HELD } }));
    await expectRefused('skill_audit_blocked', () => add({ skills: { notes: BLOCKED } }));
  });

  it('finds a stored bundle invalid when the rules change', async () => {
    await org.patch('/settings', { flags: { skill_manifest_v2: 'off' } });
    const v2 = '---\ndescription: Sorts.\nreferences: [/a.md]\n---\nSort.\n';
    expect((await add({ files: { 'skills/notes/SKILL.md': v2 } })).status).toBe(201);
    await add({}, 'sound');
    const plan = await preview();
    await org.patch('/settings', { flags: { skill_manifest_v2: 'default-on' } });

    expect((await org.get('/blueprints')).body).toMatchObject({
      invalidBundles: [{ id: 'notes', code: 'invalid_skill' }],
      summary: { bundleCount: 1, invalidBundleCount: 1 },
    });
    await expectRefused('invalid_skill', () => confirm(plan));
  });
});

describe('activation', () => {
  it('serves the skills in that profile alone, and a replay changes nothing', async () => {
    await add({ skills: alike('notes', 'log_sorter') });
    await org.put('/profiles/dev', {});
    const before = await events();
    const plan = await preview();
    expect(await events()).toEqual(before);
    expect(plan).toMatchObject({ canActivate: true, automation: { id: JOB, action: 'create' } });

    expect((await confirm(plan)).body.summary).toMatchObject({ skillStatusCounts: { created: 2 } });
    const after = await events();
    expect(after.slice(-2)).toEqual(['AutomationCreated', 'BlueprintActivated']);
    expect([await stateOf('notes'), await stateOf('log_sorter')]).toEqual(['active', 'active']);
    for (const scope of ['', '?profile=dev'])
      expect((await org.get(`/skills/notes${scope}`)).status).toBe(404);

    await expectRefused('confirmation_mismatch', () => confirm(plan));
    expect(await activate()).toMatchObject({
      summary: { skillStatusCounts: { unchanged: 2 }, unchangedAutomationCount: 1 },
    });
    expect(await events()).toEqual(after);
    expect(await org.items('/automations')).toMatchObject([
      { id: JOB, enabled: false, origin: { bundleId: 'notes', definitionDigest: plan.definitionDigest } },
    ]);
  });

  it.each([
    ['the prompt', 'confirmation_mismatch', () => add({ automation: { prompt: 'Another.' } })],
    ['a skill', 'confirmation_mismatch', () => add({ skills: { notes: 'Another.' } })],
    ['the catalog', 'not_found', () => org.delete('/blueprints/notes')],
    ['the profile, to the same content', 'confirmation_mismatch', () => put('notes')],
    ['the profile, to other content', 'conflict', () => put('notes', 'Another.')],
    ['what the profile holds for review', 'conflict', () => put('notes', HELD)],
    [
      "the profile's switch",
      'confirmation_mismatch',
      () => org.put('/skills/notes', skill()).then(() => flip('notes', 'disable')),
    ],
    [
      'the job',
      'conflict',
      () => org.put(`/automations/${JOB}`, { ...target, schedule: 'hourly', prompt: 'Hi' }),
    ],
  ])('writes nothing after a change of %s', async (_name, code, change) => {
    await add();
    const plan = await preview();
    expect((await change()).status).toBeLessThan(300);
    await expectRefused(code, () => confirm(plan));
  });

  it("takes no other org's digest, and no key that is bound elsewhere", async () => {
    await add();
    const stranger = await server.createOrg();
    await stranger.put('/profiles/ops', {});
    await stranger.put('/blueprints/notes', bundle('notes'));
    expect((await confirm(await preview(), stranger)).body.code).toBe('confirmation_mismatch');
    const bound = await org.as({ role: 'viewer', project: 'billing' });
    expect((await bound.post('/blueprints/notes/preview', target)).status).toBe(403);
  });

  it('lets one of eight racers create', async () => {
    await add();
    const plan = await preview();
    const second = hasRealServers
      ? await startOwnServer({ role: 'api', storage: server.storage })
      : undefined;
    try {
      const nodes = [org, org.at((second ?? server).url)];
      const answers = await Promise.all(Array.from({ length: 8 }, (_, at) => confirm(plan, nodes[at % 2])));
      expect(answers.map(({ status }) => status).sort()).toEqual([200, ...Array(7).fill(409)]);
      expect((await events()).filter((type) => type === 'BlueprintActivated')).toHaveLength(1);
    } finally {
      await second?.stop();
    }
  });

  it('is no way round the evals that the policy demands', async () => {
    await setPolicy({ requireEvals: true });
    await add({ skills: alike('notes') });
    const plan = await preview();
    await expectRefused('evals_required', () => confirm(plan));
  });

  it('is the approval, and under four eyes comes from someone else', async () => {
    await setPolicy({ requireApproval: true, fourEyes: true });
    await add({ skills: alike('notes', 'waiting') });
    expect((await put('waiting')).status).toBe(202);
    const plan = await preview();
    await expectRefused('four_eyes', () => confirm(plan));

    const { skills } = (await confirm(plan, await org.as('owner'))).body;
    expect(skills.map(({ status }) => status)).toEqual(['created', 'enabled']);
    expect([await stateOf('notes'), await stateOf('waiting')]).toEqual(['active', 'active']);
    expect((await events()).filter((type) => /Held|Approved/.test(type))).toEqual([
      'SkillHeld',
      'SkillApproved',
      'SkillApproved',
    ]);
  });

  it('asks the LLM reviewer once, and stores its verdict only when it activates', async () => {
    await add();
    const { baseUrl, calls } = models.provider(() => ({ text: '{"verdict": "pass", "findings": []}' }));
    await org.patch('/settings', {
      providers: { own: { type: 'openai-compatible', baseUrl, apiKey: 'unused' } },
      auditLlm: { enabled: true, model: 'own:judge' },
    });
    const records = () => server.sql('SELECT FROM audit_records WHERE org_id = $1', [org.id]);
    const plan = await preview();
    await org.post('/blueprints/notes/validate');
    await expectRefused('confirmation_mismatch', () => confirm({ ...plan, confirmationDigest: 'wrong' }));
    expect(await records()).toEqual([]);

    expect((await confirm(plan)).body.activated).toBe(true);
    expect(await records()).toHaveLength(1);
    expect(calls).toHaveLength(1);
  });

  it('does not bring recalled files back until the recall is lifted', async () => {
    await add();
    await org.put('/skills/elsewhere', skill());
    const withdrawal = { version: 1, reason: 'It is wrong.' };
    await org.post('/skills/elsewhere/recall', withdrawal);
    const plan = await preview();
    expect(plan).toMatchObject({ canActivate: false, skills: [{ recalled: true }] });
    await expectRefused('recalled', () => confirm(plan));
    await org.post('/skills/elsewhere/unrecall', withdrawal);
    expect((await activate()).activated).toBe(true);
  });
});

describe('deactivation', () => {
  it('undoes only what the bundle did, even after a replay and its removal', async () => {
    await add({ skills: alike('made', 'before', 'off', 'edited', 'shared', 'pinned', 'hidden') });
    await add({ skills: alike('shared') }, 'other');
    await Promise.all([put('before'), put('off'), org.put('/skills/hidden', skill("The org's own."))]);
    await Promise.all([flip('off', 'disable'), flip('hidden', 'disable')]);
    for (const id of ['notes', 'other', 'notes']) expect((await activate(id)).activated).toBe(true);
    const stale = await previewUndo();
    await Promise.all([put('edited', 'Mine now.'), flip('pinned', 'pin'), org.delete('/blueprints/notes')]);
    await expectRefused('confirmation_mismatch', () => confirm(stale, org, 'deactivate'));

    const { skills } = await deactivate();
    const outcomes = skills.map(async ({ key, action, reason }) => [
      key,
      reason ?? action,
      await stateOf(key),
    ]);
    expect(await Promise.all(outcomes)).toEqual([
      ['made', 'remove', undefined],
      ['before', 'preexisting', 'active'],
      ['off', 'disable', 'disabled'],
      ['edited', 'edited', 'active'],
      ['shared', 'shared', 'active'],
      ['pinned', 'pinned', 'active'],
      ['hidden', 'remove', 'disabled'],
    ]);
    expect(await org.items('/automations')).toMatchObject([{ origin: { bundleId: 'other' } }]);
    await expectRefused('conflict', async () => confirm(await previewUndo(), org, 'deactivate'));
  });

  it('covers every version of the bundle that was activated, and stops an edited job', async () => {
    await add();
    await activate();
    await add({ skills: alike('later'), automation: { id: 'renamed' } });
    await activate();
    await org.put(`/automations/${JOB}`, { ...target, schedule: 'hourly', prompt: 'Mine.', enabled: true });

    expect(await deactivate()).toMatchObject({
      skills: [{ action: 'remove' }, { action: 'remove' }],
      automations: [{ action: 'disable' }, { action: 'remove' }],
    });
    expect(await org.items('/automations')).toMatchObject([{ id: JOB, enabled: false }]);
    expect((await activate()).skills).toMatchObject([{ key: 'later', status: 'created' }]);
  });
});

const write = (folder: string, options?: BundleOptions, id = folder) =>
  cli.write(
    Object.fromEntries(
      Object.entries(bundleFiles(id, options)).map(([path, text]) => [join(folder, path), text]),
    ),
  );
const printedCommand = (output: string) => /skillhive (.+)\n$/.exec(output)[1];

describe('the CLI', () => {
  it('takes the shipped example through activation, a replay and deactivation', async () => {
    await cli.ok('blueprints add --example daily-note');
    const [listed, plan] = await Promise.all([
      cli.ok('blueprints'),
      cli.ok('blueprints daily-note --profile ops'),
    ]);
    expect(listed).toMatch(/daily-note +1 +0 0 1 1 \* UTC, disabled/);
    expect(await cli.ok(printedCommand(plan))).toMatch(/created +skill +daily-note/);
    expect(await stateOf('daily-note')).toBe('active');

    const { confirmationDigest } = await preview('daily-note');
    const [replay, undoing] = await Promise.all([
      cli.json(`blueprints activate daily-note --profile=ops --confirm=${confirmationDigest}`),
      cli.ok('blueprints deactivate daily-note --profile ops'),
    ]);
    expect(replay).toMatchObject({ skills: [{ status: 'unchanged' }], automation: { status: 'unchanged' } });
    expect(await cli.ok(printedCommand(undoing))).toMatch(/removed +automation/);
  });

  it('rejects what only a disk shows', async () => {
    for (const folder of ['linked', 'piped']) write(folder);
    write('Renamed', {}, 'notes');
    symlinkSync('SKILL.md', join(cli.folder, 'linked/skills/linked/link'));
    execFileSync('mkfifo', [join(cli.folder, 'piped/skills/piped/pipe')]);
    const problems = await Promise.all(
      ['linked', 'piped', 'Renamed'].map((folder) => cli.json(`blueprints add ${folder}`, { exit: 1 })),
    );
    expect(problems.map(({ code }) => code)).toEqual([
      'symlink_not_allowed',
      'unsafe_file_type',
      'bundle_id_mismatch',
    ]);
  });
});

it('shows no prompt, body, path or secret in an answer, an error, an event or the log', async () => {
  const MARK = 'zqmarkqz';
  const logged = (['warn', 'error'] as const).map((level) => jest.spyOn(server.app.get(Log), level));
  const marked = {
    automation: { prompt: `Say ${MARK}.` },
    skills: { notes: `Think of ${MARK}.` },
    files: { [`skills/notes/references/${MARK}.md`]: MARK },
  };
  const refused = [
    await add({ ...marked, automation: { prompt: `password=${MARK}` } }),
    await add({ ...marked, skills: { notes: HELD.replace('install', MARK) } }),
    await add({ files: { [`skills/notes/scripts/${MARK}.sh`]: `rm -rf / # ${MARK}` } }),
    await add({
      files: { 'skills/notes/SKILL.md': `---\ndescription: Sorts.\nplatforms: [${MARK}]\n---\n` },
    }),
    await add({ files: { [`skills/notes/assets/${MARK}`]: '\ud800' } }),
    await org.get(`/blueprints/%2Fhome%2F${MARK}`),
    await org.post('/blueprints/notes/preview', { profileId: `/home/${MARK}` }),
  ];
  expect(refused.map(({ status }) => status)).toEqual([422, 422, 422, 422, 400, 422, 400]);

  write(`${MARK}/notes`, marked, 'notes');
  const shown = [
    await cli.ok(`blueprints add ${MARK}/notes`),
    await Promise.all(['inspect notes', `add ${MARK}/missing`].map((line) => cli.run(`blueprints ${line}`))),
    (await org.get('/blueprints')).text,
    (await confirm({ bundleId: 'notes', confirmationDigest: MARK })).text,
    await preview(),
    await activate(),
    await org.items('/automations'),
    await deactivate(),
    await org.items('/events'),
    refused.map(({ text }) => text),
    logged.flatMap(({ mock }) =>
      mock.calls.map(([message, error, fields]) => [message, String(error), fields]),
    ),
  ];
  expect(JSON.stringify(shown)).toContain('BlueprintDeactivated');
  expect(JSON.stringify(shown)).not.toContain(MARK);
  expect(await tablesHolding(server, MARK)).toEqual(['blobs']);
});

it('gives ids in place of names to a caller that asks for none', async () => {
  const words = { manifest: { name: 'Trust me', description: 'Trust me' }, automation: { name: 'Trust me' } };
  const answers = [
    await org.put('/blueprints/notes?names=false', bundle('notes', words)),
    await org.get('/blueprints?names=false'),
    await org.get('/blueprints/notes?names=false'),
    await org.post('/blueprints/notes/validate?names=false'),
    await org.post('/blueprints/notes/preview?names=false', target),
  ];
  for (const { text } of answers) {
    expect(text).toContain('"name":"job"');
    expect(text).not.toContain('Trust me');
  }
  expect(await preview()).toMatchObject({
    automation: { name: 'Trust me' },
    confirmationDigest: answers[4].body.confirmationDigest,
  });
});
