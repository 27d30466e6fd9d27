import type { OrgClient } from '#libs/shared/client';
import type { Basis, Outcome, Run } from '#libs/shared/contracts';
import type { Random } from './random.js';
import type { Stage } from './stage.js';

const HEADCOUNTS = { platform: 32, support: 16, data: 12 };
const WORKSPACES = { platform: 'storefront', support: 'helpdesk', data: 'warehouse' };

export type TeamId = keyof typeof HEADCOUNTS;

export interface Person {
  name: string;
  team: TeamId;
  /** As an agent that works for this person reaches it. */
  org: OrgClient;
  /** Added to the chance of success. */
  edge: number;
  /** From 0 to 1. A few people make many of the runs. */
  activity: number;
}

/** A team's agents share a key, and name the person whom they work for. */
export interface Crew {
  org: OrgClient;
  people: Person[];
}

export async function hirePeople({ owner, as, random, crews }: Stage): Promise<void> {
  for (const team of Object.keys(HEADCOUNTS) as TeamId[]) {
    const { apiKey } = await owner.createKey({ name: `${team}-agents`, role: 'agent', team });
    const people = Array.from({ length: HEADCOUNTS[team] }, (_, index): Person => {
      const name = `${team}-${index + 1}@example.com`;
      const [edge, activity] = [random.between(-4, 4) / 100, 0.25 + 0.75 * random.fraction() ** 3];
      return { name, team, org: as(apiKey, name), edge, activity };
    });
    crews.set(team, { org: as(apiKey), people });
  }
}

/** `edge` is added to the chance of success, so that routing has something to find. */
const MODELS = [
  { provider: 'example', model: 'large-model', edge: 0.05, seconds: 48 },
  { provider: 'example', model: 'medium-model', edge: 0, seconds: 40 },
  { provider: 'example', model: 'small-model', edge: -0.08, seconds: 18 },
] as const;

const SETBACKS = ['failure', 'failure', 'failure', 'partial', 'partial', 'aborted'] as const;
const UNKNOWN_SHARE = 0.15;
const USUAL_BASES = ['person', 'reply', 'reply', 'reply', 'agent', 'agent'] as const;
/** Only code has tests. */
const CODING_BASES = [...USUAL_BASES, 'check', 'check', 'check', 'check'] as const;

/** How runs with one version go. `effort` scales their tokens and their time. */
export interface Quality {
  successRate: number;
  effort?: number;
}

function ratingOf({ team }: Person, chance: number, random: Random): { outcome: Outcome; basis?: Basis } {
  if (random.fraction() < UNKNOWN_SHARE) return { outcome: 'unknown' };
  return {
    outcome: random.fraction() < chance ? 'success' : random.pick(SETBACKS),
    basis: random.pick(team === 'platform' ? CODING_BASES : USUAL_BASES),
  };
}

export function runBy(person: Person, { successRate, effort = 1 }: Quality, random: Random): Run {
  const { provider, model, edge, seconds } = random.pick(MODELS);
  const around = (middle: number) => Math.round(effort * middle * (0.5 + random.fraction()));
  return {
    ...ratingOf(person, successRate + edge + person.edge, random),
    person: person.name,
    workspace: WORKSPACES[person.team],
    tools: person.team === 'platform' ? ['bash', 'edit'] : ['search'],
    provider,
    model,
    durationMs: around(seconds * 1000),
    tokens: { input: around(3800), output: around(900), cacheRead: around(21_000) },
  };
}
