import type { RolloutEvidence } from '#libs/shared/contracts';
import { armOf, Rollouts, type RolloutDecision } from '#libs/library/skills';
import { CATALOGUES, CHANNELS, SELECTION_READERS } from '#test/channels.js';
import type { TestOrg } from '#test/http.js';
import type { TestServer } from '#test/server.js';
import { skill } from '#test/skills.js';
import { HELD } from '../../channels/limacharlie/lima.js';

export const PATH = '/skills/tidy';
export const HALF = { steps: [50], minHours: 0 };
export const AGENTS = Array.from({ length: 500 }, (_, at) => `agent-${at}`);
export const READERS = { ...CHANNELS, ...CATALOGUES, ...SELECTION_READERS };

const ARM = {
  people: 0,
  runs: 0,
  rated: 0,
  successRate: null,
  unknownShare: null,
  tokens: null,
  durationMs: null,
};
export const EVIDENCE: RolloutEvidence = {
  stable: { ...ARM, version: 1, people: 90, successRate: 0.85 },
  candidate: { ...ARM, version: 2, people: 10, successRate: 0.6 },
  difference: { estimate: -0.25, low: -0.4, high: -0.1 },
  tokensChange: null,
  durationChange: null,
  warnings: [],
  advice: { action: 'roll_back', reason: 'clearly_worse', message: 'It is clearly worse.' },
};

/** Its mark stands in both its description and its body. */
export const edition = (mark: number, isRisky = false) =>
  skill(`Follow mark${mark}.${isRisky ? `\n\n${HELD}` : ''}`, `description: Covers tidy as mark${mark}.`);
export const markIn = (text?: string) => (text ? Number(/mark(\d+)/.exec(text)?.[1]) : undefined);

export function succeeded({ status, body }) {
  expect({ isSuccess: status < 300, detail: body?.detail }).toEqual({ isSuccess: true });
  return body;
}

/** An org with the skill `tidy` at version 1, and one key that many agents share. */
export class Trial {
  org: TestOrg;
  shared: TestOrg & { keyId: string };
  first: { digest: string; position: number };

  constructor(private readonly server: Omit<TestServer, 'stop'>) {}

  async open(): Promise<this> {
    this.org = await this.server.createOrg();
    this.shared = await this.org.as('agent');
    this.first = await this.put(1);
    return this;
  }

  put = async (
    mark: number,
    rollout?: object | false,
    { isRisky = false, who = this.org, query = '' } = {},
  ) => succeeded(await who.put(PATH + query, { ...edition(mark, isRisky), rollout }));

  post = async (action: string, body?: object) => succeeded(await this.org.post(`${PATH}/${action}`, body));

  events = async () =>
    (await this.org.items('/events')).filter(({ type }) => /^Skill(Roll|Hold)out/.test(type));

  /** The latest of the rollouts' and holdouts' events. */
  async last() {
    const { type, data } = (await this.events()).at(-1);
    return { type, ...data };
  }

  async rollout() {
    return (await this.events()).findLast(({ type }) => type === 'SkillRolloutStarted').data;
  }

  /** An agent of each arm, as of the latest rollout's first step. */
  async arms() {
    const rollout = await this.rollout();
    const inArm = (arm: string) => AGENTS.find((agent) => armOf(rollout, `agent:${agent}`, 0) === arm);
    return { stable: inArm('stable'), candidate: inArm('candidate') };
  }

  async markOf(agent: string, query = '') {
    return markIn((await this.shared.get(PATH + query, { 'x-agent-id': agent })).body.body);
  }

  /** What the stable arm and the candidate's are served. */
  async marks() {
    const { stable, candidate } = await this.arms();
    return [await this.markOf(stable), await this.markOf(candidate)];
  }

  async decide(to: RolloutDecision['to'], step = 0, key = 'tidy') {
    const decision = { id: (await this.rollout()).id, step, to, evidence: EVIDENCE };
    return this.server.app.get(Rollouts).decide(this.org.id, { scope: 'global', key }, decision);
  }

  /** The different marks that the channels give this credential. */
  async marksOnEveryChannel({ apiKey }: TestOrg) {
    const view = { org: this.org.base, token: apiKey };
    const reads = Object.values(READERS).map(async (read) => markIn((await read(view, ['tidy'])).tidy));
    return [...new Set(await Promise.all(reads))];
  }
}
