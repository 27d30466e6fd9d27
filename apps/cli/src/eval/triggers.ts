import {
  describeNearCopy,
  type Displacement,
  type TriggerEstimate,
  type TriggerQuery,
  type TriggerResults,
} from '#libs/shared/contracts';
import { runTriggers, type Harness } from './agent/index.js';
import { MAX_NEIGHBOURS, MAX_RIVAL_QUERIES, type TrialSkill } from './agent/types.js';
import { estimateAmong, manifestOf, type Companion } from './companions.js';
import type { Library } from './library.js';

export interface TriggerFindings {
  triggers: TriggerResults | null;
  displaces: Displacement[];
  /** Why displacement is unknown. */
  failures: string[];
  model: string | null;
  notes: string[];
}

const ESTIMATED =
  'Triggers and displacement are an estimate by search, with no model. An agent may choose otherwise.';

function estimate({ org }: Library, skill: TrialSkill, queries: TriggerQuery[]): Promise<TriggerEstimate> {
  const { key } = skill;
  const { name, description, whenToUse, disableModelInvocation } = manifestOf(skill);
  return org.evals.estimateTriggers({ key, name, description, whenToUse, disableModelInvocation, queries });
}

type Pair = [key: string, query: string];
const pairsOf = (skills: Displacement[]) =>
  skills.flatMap(({ key, queries }) => queries.map((query): Pair => [key, query]));

function grouped(pairs: Pair[]): Displacement[] {
  const byKey = new Map<string, Set<string>>();
  for (const [key, query] of pairs) byKey.set(key, (byKey.get(key) ?? new Set<string>()).add(query));
  return [...byKey].map(([key, queries]) => ({ key, queries: [...queries] }));
}

/** Counts real loads if the agent shows them, among the skills that the estimate finds nearest. Else it estimates. */
export async function checkTriggers(
  plan: { skill: TrialSkill; served: TrialSkill | null; queries: TriggerQuery[] },
  { library, harness, companions = [] }: { library?: Library; harness?: Harness; companions?: Companion[] },
): Promise<TriggerFindings> {
  const estimated = library && (await estimate(library, plan.skill, plan.queries));
  const beside = estimateAmong(companions, plan.skill, plan.served);
  const displaces = grouped(pairsOf([...(estimated?.displaces ?? []), ...beside.displaces]));
  const rivals = [...beside.rivals, ...(estimated?.rivals ?? [])];
  const notes = estimated?.nearCopies.map(describeNearCopy) ?? [];

  const suspects = pairsOf(grouped(pairsOf([...displaces, ...rivals])));
  if (harness && plan.queries.length + suspects.length > 0) {
    const takers = estimated?.triggers.items.flatMap(({ takenBy }) => takenBy) ?? [];
    const keys = new Set([...[...displaces, ...rivals].map(({ key }) => key), ...takers]);
    const nearest = [...keys].slice(0, MAX_NEIGHBOURS);
    // A served skill that seems displaced is tried as it is served, since its next version may never be.
    const coming = companions.filter(
      ({ key }) => nearest.includes(key) && !estimated?.displaces.some((each) => each.key === key),
    );
    const rest = nearest.filter((key) => !coming.some((each) => each.key === key));
    const neighbours = [...coming, ...((await library?.servedAmong(rest)) ?? [])];
    const isTaken = ([key, query]: Pair) =>
      displaces.some((each) => each.key === key && each.queries.includes(query));
    const tried = suspects
      .filter(([key]) => neighbours.some((each) => each.key === key))
      .sort((left, right) => Number(isTaken(right)) - Number(isTaken(left)))
      .slice(0, MAX_RIVAL_QUERIES);
    const run = await runTriggers(harness, { ...plan, library: neighbours, rivals: grouped(tried) });
    if (run) {
      // The estimate stands for the queries that the agent was not given.
      const untried = suspects.filter((pair) => isTaken(pair) && !tried.includes(pair));
      if (untried.length > 0)
        notes.push(`${untried.length} of the displaced queries are an estimate by search.`);
      return { ...run, displaces: grouped([...pairsOf(run.displaces), ...untried]), notes };
    }
  }
  const triggers = plan.queries.length > 0 ? (estimated?.triggers ?? null) : null;
  if (triggers || displaces.length > 0) notes.push(ESTIMATED);
  return { triggers, displaces, failures: [], model: null, notes };
}
