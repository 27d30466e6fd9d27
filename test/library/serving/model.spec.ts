import fc from 'fast-check';
import { armOf, isHeldOut } from '#libs/library/skills';
import { CATALOGUES, CHANNELS, LINK_CHANNELS, SELECTION_READERS, OBEYS_SELECTION } from '#test/channels.js';
import type { TestOrg } from '#test/http.js';
import { skillText } from '#test/skills.js';
import { follow, useServers } from '../follows/following.js';
import { HELD, Lima } from '../../channels/limacharlie/lima.js';
import { Model, type Content } from './model.js';

const servers = await useServers();

const KEYS = ['alpha', 'beta'];
const QUERIES = { global: '', 'project:web': '?project=web', 'profile:ops': '?profile=ops' };
/** The first two share an `agentId`, as keys that were made from one example do. */
const AGENTS = {
  ada: { scope: 'global', binding: { agentId: 'claude-code' } },
  bob: { scope: 'global', binding: { agentId: 'claude-code' } },
  web: { scope: 'project:web', binding: { project: 'web' } },
  ops: { scope: 'profile:ops', binding: { profile: 'ops' } },
};

/** These only read. */
const TEAM_AGENTS = {
  pay: { scope: 'global', binding: { team: 'pay' } },
  payOnWeb: { scope: 'project:web', binding: { team: 'pay', project: 'web' } },
  risk: { scope: 'global', binding: { team: 'risk' } },
};
const HOLDERS = { 'team:pay': '/teams/pay', 'team:risk': '/teams/risk', 'project:web': '/projects/web' };
const SELECTIONS = [
  null,
  [],
  ['alpha'],
  ['b*'],
  ['tag:odd'],
  ['owner:pay'],
  ['tag:even', 'owner:risk'],
  ['*'],
];
const OWNERS = [
  { team: 'pay', restricted: true },
  { team: 'pay', restricted: false },
  { team: 'risk', restricted: false },
  undefined,
];

const textOf = ({ mark, risky, tag }: Content) =>
  skillText(
    `Follow ${mark}.${risky ? `\n\n${HELD}` : ''}`,
    `description: Covers alpha and beta as ${mark}.\ntags: [${tag}]`,
  );
const marksIn = (text?: string) => text && [...new Set(text.match(/mark\d+/g))].join();

const isHolding = ({ held }) => held;
const NEEDS = {
  approve: isHolding,
  reject: isHolding,
  recall: ({ current, held }) => current ?? held,
  fix: ({ current }) => current,
  rollOut: ({ current, withholds }) => current && !withholds,
  steer: ({ rollout }) => rollout,
  holdOut: ({ current, rollout }) => current && !rollout,
  rollback: ({ versions }) => versions.length > 1,
};

/** A real org, and the model of it. Each step gives whether it was carried out. */
class World {
  readonly model = new Model();
  private readonly contents: Content[] = [];
  private readonly agents: Record<string, TestOrg & { keyId: string }> = {};
  private readonly links: Record<string, string> = {};
  private org: TestOrg;
  private teamLink: string;
  private lima: Lima;
  private upstream: Awaited<ReturnType<typeof follow>>;
  private readonly followed: Record<string, Content> = {};

  async start(): Promise<this> {
    const org = (this.org = await servers.server.createOrg());
    await org.put('/profiles/ops', {});
    for (const team of ['pay', 'risk']) await org.put(`/teams/${team}`, {});
    for (const [name, { binding }] of Object.entries({ ...AGENTS, ...TEAM_AGENTS }))
      this.agents[name] = await org.as({ role: 'agent', ...binding });
    this.links.global = (await org.post('/links', {})).body.url;
    this.links['project:web'] = (await org.post('/links', { project: 'web' })).body.url;
    this.teamLink = (await org.post('/links', { team: 'pay' })).body.url;
    this.lima = await Lima.of(await org.as('viewer'));
    this.upstream = await follow(org, servers.git, { other: 'Not under test.' });
    return this;
  }

  /** A step that needs a version is moved to a skill that has one, so that few steps are wasted. */
  async take(step, trace: fc.ContextValue): Promise<boolean> {
    const fits = NEEDS[step.action];
    const places = Object.keys(QUERIES)
      .flatMap((scope) => KEYS.map((key) => ({ scope, key })))
      .filter(({ scope, key }) => fits?.(this.model.slot(scope, key)));
    const aimed = { ...step, ...places[step.place % places.length] };
    const where = step.action.startsWith('agent') ? step.agent : aimed.scope;
    trace.log(
      `${step.action} ${where} ${aimed.key} pick=${step.pick} place=${step.place} ${step.holder}${step.risky ? ' risky' : ''} next=mark${this.contents.length}`,
    );
    const isDone = await this[step.action](aimed);
    if (!isDone) trace.log('(nothing)');
    await this.learnArms();
    return isDone;
  }

  private async learnArms(): Promise<void> {
    for (const scope of Object.keys(QUERIES)) {
      for (const key of KEYS) {
        const { rollout } = this.model.slot(scope, key);
        if (!rollout || rollout.takes) continue;
        const started = await this.org.items('/events?type=SkillRolloutStarted');
        const { data } = started.findLast(({ data }) => data.scope === scope && data.key === key);
        rollout.takes = (subject) => armOf(data, subject, 0) === 'candidate';
      }
    }
  }

  private fresh(risky: boolean): Content {
    const { length } = this.contents;
    this.contents.push({ mark: `mark${length}`, risky, tag: length % 2 ? 'odd' : 'even' });
    return this.contents.at(-1);
  }

  private async write(method: string, { scope, key }, action = '', body?: object) {
    const { status, text } = await this.org.send(method, `/skills/${key}${action}${QUERIES[scope]}`, body);
    if (status >= 500) throw new Error(text);
    return status < 300;
  }

  private async submit(step, content: Content, write: () => Promise<boolean>, rollback = false) {
    const isAccepted = await write();
    expect(isAccepted).toBe(!this.model.recalled.has(content));
    if (isAccepted) this.model.submit(this.model.slot(step.scope, step.key), content, { rollback });
    return isAccepted;
  }

  private put(step, content: Content) {
    const files = [{ path: 'SKILL.md', content: textOf(content) }];
    return this.submit(step, content, () =>
      this.write('PUT', step, '', { files, supersede: true, replaceLatest: true }),
    );
  }

  upload = (step) => this.put(step, this.fresh(step.risky));

  async rollOut(step) {
    const [slot, content] = [this.model.slot(step.scope, step.key), this.fresh(step.risky)];
    const files = [{ path: 'SKILL.md', content: textOf(content) }];
    const isAccepted = await this.write('PUT', step, '', {
      files,
      supersede: true,
      replaceLatest: true,
      rollout: { steps: [50] },
    });
    expect(isAccepted).toBe(!slot.withholds);
    if (isAccepted) this.model.submit(slot, content, { inSteps: true });
    return isAccepted;
  }

  async steer(step) {
    const slot = this.model.slot(step.scope, step.key);
    const stops = step.pick % 2 === 0;
    const isAccepted = await this.write('POST', step, stops ? '/rollout/stop' : '/rollout/promote');
    expect(isAccepted).toBe(!!slot.rollout);
    if (stops && slot.rollout) slot.takenBack.add(slot.rollout.candidate.content);
    if (stops) slot.stopRollout();
    slot.rollout = undefined;
    return isAccepted;
  }

  /** Starts one, or stops the one that runs. */
  async holdOut({ scope, key }) {
    const slot = this.model.slot(scope, key);
    if (slot.withholds) {
      slot.withholds = undefined;
      return this.write('POST', { scope, key }, '/holdout/stop');
    }
    const { status, body } = await this.org.post(`/skills/${key}/holdout${QUERIES[scope]}`, {
      percent: 50,
      days: 1,
    });
    expect(status === 200).toBe(!!slot.current && !slot.off && !slot.rollout && !slot.held?.inSteps);
    if (status === 200) slot.withholds = (subject) => isHeldOut(body, subject);
    return status === 200;
  }

  /** Bytes that the org has seen before, under any key and in any scope. */
  reupload = (step) =>
    this.contents.length > 0 && this.put(step, this.contents[step.pick % this.contents.length]);

  async follow({ key, risky }) {
    this.followed[key] = this.fresh(risky);
    this.upstream.commit({ [`${key}/SKILL.md`]: textOf(this.followed[key]) });
    await this.upstream.poll();
    // A poll leaves alone what was edited here, and may take up what an earlier one left.
    let isTaken = false;
    for (const [each, content] of Object.entries(this.followed)) {
      const slot = this.model.slot('global', each);
      const { body } = await this.org.get(`/skills/${each}?version=${slot.versions.length + 1}`);
      if (!body.body) continue;
      expect(marksIn(body.body)).toBe(content.mark);
      this.model.submit(slot, content);
      isTaken = true;
    }
    return isTaken;
  }

  async agentWrite({ agent, key, risky }) {
    const { scope } = AGENTS[agent];
    const [slot, content] = [this.model.slot(scope, key), this.fresh(risky)];
    const action = slot.current || slot.held ? 'edit' : 'create';
    const call = { action, name: key, content: textOf(content) };
    const { status } = await this.agents[agent].post('/tools/skill_manage', call);
    expect(status).toBeLessThan(500);
    // What an outsider writes to an owned skill is a proposal. A key may shadow one in its own scope.
    const isProposal = !!slot.owner;
    if (status < 300)
      this.model.submit(slot, content, { agent: agent === 'ops' ? undefined : agent, isProposal });
    return status < 300;
  }

  /** Whether or not it is refused, nobody else's view may change. */
  async agentWithdraws({ agent, key, pick }) {
    if (agent === 'ops') return false;
    const slot = this.model.slot(AGENTS[agent].scope, key);
    if (!slot.current) return false;
    await this.agents[agent].post('/tools/skill_manage', {
      action: pick % 2 ? 'delete' : 'archive',
      name: key,
    });
    return true;
  }

  private async decide(step, action: string) {
    const slot = this.model.slot(step.scope, step.key);
    if (!slot.held) return false;
    const query = `version=${slot.versions.indexOf(slot.held) + 1}&scope=${step.scope}`;
    const { digest } = (await this.org.get(`/skills/${step.key}${QUERIES[step.scope] || '?'}&${query}`)).body;
    expect(await this.write('POST', step, `/${action}`, { digest })).toBe(true);
    this.model[action](slot);
    return true;
  }

  approve = (step) => this.decide(step, 'approve');
  reject = (step) => this.decide(step, 'reject');

  /** Counts back from the newest version. */
  private pick({ scope, key, pick }) {
    const { versions } = this.model.slot(scope, key);
    const version = versions.length - (pick % versions.length);
    return { version, content: versions[version - 1]?.content };
  }

  async recall(step) {
    const { version, content } = this.pick(step);
    if (!content || !(await this.write('POST', step, '/recall', { version, reason: 'Harmful.' })))
      return false;
    this.model.recall(content);
    return true;
  }

  async rollback(step) {
    const { version, content } = this.pick(step);
    if (!content || !(await this.write('POST', step, '/rollback', { version, supersede: true })))
      return false;
    return this.submit(step, content, async () => true, true);
  }

  async toggle(step) {
    const slot = this.model.slot(step.scope, step.key);
    if (!(await this.write('POST', step, slot.off ? '/enable' : '/disable'))) return false;
    slot.off = !slot.off;
    return true;
  }

  async remove(step) {
    if (!(await this.write('DELETE', step))) return false;
    this.model.remove(this.model.slot(step.scope, step.key));
    return true;
  }

  async select({ holder, place }) {
    const include = SELECTIONS[place % SELECTIONS.length];
    expect((await this.org.put(HOLDERS[holder], { include })).status).toBe(200);
    this.model.selections.set(holder, include);
    return true;
  }

  async selectForAll({ place }) {
    const include = SELECTIONS[place % SELECTIONS.length] ?? [];
    expect((await this.org.put('/everyone', { include })).status).toBe(200);
    this.model.selections.set('everyone', include);
    return true;
  }

  /** The holder stays at one version of this key, and lets go of any other. */
  async fix({ holder, key, pick }) {
    const scopes = holder.startsWith('project:') ? [holder, 'global'] : ['global'];
    const slots = scopes.map((scope) => this.model.slot(scope, key));
    const slot = slots.find(({ current }) => current);
    const released = slot?.versions.filter(({ status }) => status === 'released');
    if (!released) return false;
    const version = released.at(-1 - (pick % released.length));
    await this.org.put(HOLDERS[holder], { versions: null });
    const versions = { [key]: slot.versions.indexOf(version) + 1 };
    expect((await this.org.put(HOLDERS[holder], { versions })).status).toBe(200);
    for (const scope of scopes) for (const each of KEYS) this.model.slot(scope, each).fixed.delete(holder);
    slot.fixed.set(holder, version);
    return true;
  }

  async own({ key, place }) {
    const owner = OWNERS[place % OWNERS.length];
    if (!(await this.write('PUT', { scope: 'global', key }, '/owner', owner ?? { team: null }))) return false;
    this.model.slot('global', key).owner = owner;
    return true;
  }

  /** Who looks, through which scopes, at what address, and over which channels. */
  private viewers() {
    const channels = { ...CHANNELS, ...CATALOGUES, ...SELECTION_READERS };
    const org = this.org.base;
    const scopesOf = (scope: string) => [...new Set([scope, 'global'])];
    const viewerOf = (name: string, scope: string, selection = {}) => ({
      name,
      team: TEAM_AGENTS[name]?.binding.team,
      subject: `key:${this.agents[name].keyId}`,
      scopes: scopesOf(scope),
      view: { org, token: this.agents[name].apiKey, ...selection },
      channels,
    });
    const records = async (_view, keys: string[]) => {
      const responses = await Promise.all(keys.map((key) => this.lima.get(`/${key}/data`)));
      return Object.fromEntries(
        responses.map(({ body }, index) => [
          keys[index],
          body.usr_mtd?.enabled ? (body.data.content ?? undefined) : undefined,
        ]),
      );
    };
    return [
      ...Object.entries({ ...AGENTS, ...TEAM_AGENTS }).map(([name, { scope }]) => viewerOf(name, scope)),
      viewerOf('ada', 'project:web', { project: 'web' }),
      ...Object.entries(this.links).map(([scope, link]) => ({
        name: 'link',
        scopes: scopesOf(scope),
        view: { link },
        channels: LINK_CHANNELS,
      })),
      {
        name: 'link',
        team: 'pay',
        scopes: ['global'],
        view: { link: this.teamLink },
        channels: LINK_CHANNELS,
      },
      { name: 'limacharlie', scopes: ['global'], view: {}, channels: { records } },
    ];
  }

  /** Each viewer asks over one channel, another at each step, or over all of them. */
  async check(turn?: number): Promise<void> {
    const asks = this.viewers().flatMap(({ view, channels, ...viewer }, index) => {
      const all = Object.entries(channels);
      return (turn === undefined ? all : [all[(turn + 3 * index) % all.length]]).map(
        async ([channel, read]) => {
          const texts = await read(view, KEYS);
          const rule = OBEYS_SELECTION.includes(channel) ? 'selected' : 'served';
          const expected = KEYS.map((key) => this.model[rule](viewer, key));
          const who = `${viewer.name} in ${viewer.scopes[0]} by ${channel}`;
          expect({ [who]: KEYS.map((key) => marksIn(texts[key])) }).toEqual({ [who]: expected });
        },
      );
    });
    await Promise.all(asks);
  }
}

const WEIGHTS = {
  upload: 3,
  reupload: 2,
  follow: 2,
  agentWrite: 5,
  agentWithdraws: 2,
  approve: 5,
  reject: 3,
  recall: 3,
  rollback: 3,
  toggle: 1,
  remove: 1,
  select: 4,
  selectForAll: 1,
  fix: 4,
  own: 2,
  rollOut: 4,
  steer: 2,
  holdOut: 2,
};
const weighted = (weights: Record<string, number>) =>
  fc.constantFrom(...Object.entries(weights).flatMap(([value, weight]) => Array(weight).fill(value)));
const steps = fc.array(
  fc.record({
    action: weighted(WEIGHTS),
    scope: weighted({ global: 4, 'project:web': 2, 'profile:ops': 1 }),
    key: weighted({ alpha: 3, beta: 1 }),
    agent: weighted({ ada: 3, bob: 1, web: 2, ops: 1 }),
    holder: weighted({ 'team:pay': 3, 'team:risk': 1, 'project:web': 2 }),
    risky: fc.constantFrom(false, false, false, true),
    pick: fc.constantFrom(0, 0, 1, 1, 2, 3, 5),
    place: fc.nat(59),
  }),
  { minLength: 50, maxLength: 50 },
);

it('serves each viewer what the model allows, on every channel, after any sequence of changes', async () => {
  const carriedOut = new Set<string>();
  const property = fc.asyncProperty(steps, fc.context(), async (sequence, trace) => {
    const world = await new World().start();
    for (const [turn, step] of sequence.entries()) {
      if (!(await world.take(step, trace))) continue;
      carriedOut.add(step.action);
      await world.check(turn);
    }
    await world.check();
  });
  const { SKILLHIVE_TEST_SEED: seed = 1, SKILLHIVE_TEST_RUNS: runs = 4 } = process.env;
  // Shrinking would replay each candidate against the server. The trace ends at the step that went wrong.
  await fc.assert(property, { seed: Number(seed), numRuns: Number(runs), endOnFailure: true });
  expect([...carriedOut].sort()).toEqual(Object.keys(WEIGHTS).sort());
});
