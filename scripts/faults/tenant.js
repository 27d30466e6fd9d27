import { factOf } from './facts.js';
import { describeRequest } from './traffic.js';

export const STEADY_SKILL = 'handbook';
/** Loaded in one way alone, so that its count can be checked. */
export const COUNTED_SKILL = 'glossary';
export const PROFILE = 'ops';
export const SCHEDULED = ['triage', 'digest'];
export const ON_DEMAND = ['deploy', 'rollback'];
export const WORKSPACE = '/srv/app';
/** The events that the org's webhook listens to. */
export const TOPIC_EVENTS = ['KeyRevoked', 'SkillRecalled'];
const PAGE_SIZE = 1000;

export function skillFiles(key, edition, ...otherFiles) {
  const steps = Array.from(
    { length: 30 },
    (_, step) => `${step + 1}. Check part ${step} of edition ${edition}.`,
  );
  const content = `---\nname: ${key}\ndescription: How to look after ${key}.\n---\n${steps.join('\n')}\n`;
  return { files: [{ path: 'SKILL.md', content }, ...otherFiles] };
}

/** One org as its clients know it: how to reach it, and all that it has acknowledged. */
export class Tenant {
  acknowledged = {
    facts: [],
    /** Signed heads that reads showed, by position. */
    heads: new Map(),
    runIds: [],
    /** Requests for the counted skill that were served, or may have been. */
    mostLoads: 0,
    manualRunIds: [],
    /** An automation run's output, by its id. */
    results: new Map(),
    /** The last outcome of the runs that have one to check, by id. */
    outcomes: new Map(),
    /** Loads of the steady skill that came with runs. */
    loadsOnDisk: 0,
    /** What each device said that it holds, as `<id> <versions> <waiting runs>`. */
    reports: [],
    /** `{rollout, person, percent, isCandidate}` for each read during a rollout, in order. */
    arms: [],
    /** `{key, agent}` for each delivery, with `count` if all of that agent's must be counted. */
    downloads: [],
  };

  constructor(traffic, { id, slug, apiKey }) {
    Object.assign(this, { traffic, id, slug, apiKey });
  }

  static async create(traffic, { slug, adminToken, receiver, requireApproval }) {
    const request = { token: adminToken, method: 'POST', path: '/v1/orgs', body: { slug } };
    const tenant = new Tenant(traffic, succeeded(request, await traffic.insist(request)).body);
    await tenant.#furnish(receiver, requireApproval);
    return tenant;
  }

  request(path, more) {
    return { token: this.apiKey, path: `/v1/orgs/${this.slug}${path}`, ...more };
  }

  /** Notes that the log must have this event, once. */
  expect(type, subject) {
    this.acknowledged.facts.push(factOf(type, subject));
  }

  async read(path, more) {
    const request = this.request(path, more);
    return succeeded(request, await this.traffic.insist(request)).body;
  }

  /** Gives the response with its request. A refusal throws, unless its code is in `mayRefuse`. */
  async write(method, path, body, { token = this.apiKey, agent, mayRefuse = [] } = {}) {
    const request = this.request(path, { token, agent, method, body, idempotencyKey: crypto.randomUUID() });
    const response = await this.traffic.insist(request);
    return mayRefuse.includes(response.body.code) ? undefined : { ...succeeded(request, response), request };
  }

  /** Every page of a list. */
  async pages(path) {
    const pages = [await this.read(`${path}?limit=${PAGE_SIZE}`)];
    while (pages.at(-1).nextCursor) {
      const cursor = encodeURIComponent(pages.at(-1).nextCursor);
      pages.push(await this.read(`${path}?limit=${PAGE_SIZE}&cursor=${cursor}`));
    }
    return pages;
  }

  /** The log since the org was furnished. */
  async events() {
    const events = (await this.pages('/events')).flatMap(({ items }) => items);
    return events.filter(({ position }) => position > this.furnishedAt);
  }

  async #furnish(receiver, requireApproval) {
    for (const key of [STEADY_SKILL, COUNTED_SKILL])
      await this.write('PUT', `/skills/${key}`, skillFiles(key, 0));
    await this.write('PATCH', '/settings', { policy: { requireApproval } });
    await this.write('PUT', '/skills/never-reviewed', skillFiles('never-reviewed', 0));
    await this.write('PUT', `/profiles/${PROFILE}`, { runner: 'pull' });
    const agent = await this.write('POST', '/keys', { name: 'runner', role: 'agent', profile: PROFILE });
    this.agentKey = agent.body.apiKey;
    for (const id of [...SCHEDULED, ...ON_DEMAND]) {
      const automation = { profileId: PROFILE, schedule: '* * * * *', prompt: `Do the ${id}.` };
      await this.write('PUT', `/automations/${id}`, { ...automation, enabled: SCHEDULED.includes(id) });
    }
    const topics = [...TOPIC_EVENTS, 'automation.completed'];
    const webhook = await this.write('POST', '/webhooks', { url: receiver.url, topics });
    this.furnishedAt = webhook.body.position;
  }
}

function succeeded(request, response) {
  if (response.status < 300) return response;
  throw new Error(`${describeRequest(request)} responded ${response.status}: ${response.body.detail}`);
}
