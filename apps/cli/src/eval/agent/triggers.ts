import { SKILL_FILE } from '#libs/formats/skill-format';
import type { QueryResult, TriggerQuery } from '#libs/shared/contracts';
import { quote, sha256 } from '#libs/shared/kernel';
import { mapConcurrently } from '../../pool.js';
import type { Harness } from './harness.js';
import { Tally } from './tally.js';
import { runTrial, type Attempt } from './trial.js';
import {
  MAX_NEIGHBOURS,
  MAX_RIVAL_QUERIES,
  type TriggersPlan,
  type TriggersRun,
  type TrialSkill,
} from './types.js';

/** An agent that has made this many tool calls without a skill is working without it. */
const MAX_STEPS = 5;
/** The format's threshold. */
const THRESHOLD = 0.5;
/** All that an agent reads to choose a skill. */
const CHOSEN_BY = [SKILL_FILE, 'agents/openai.yaml'];

type Entry = Pick<Attempt, 'error' | 'loads' | 'model'>;

/** A query, and the skill whose load settles a trial of it. */
interface Probe {
  key: string;
  query: string;
}

export const listingOf = (skill: TrialSkill): TrialSkill => ({
  ...skill,
  files: skill.files.filter(({ path }) => CHOSEN_BY.includes(path)),
});

const rateOf = (key: string, trials: Entry[]) =>
  trials.filter(({ loads, error }) => !error && loads?.includes(key)).length / trials.length;

const errorIn = (trials: Entry[]) => trials.find(({ error }) => error)?.error;

function neighboursOf({ skill, library, rivals }: TriggersPlan): TrialSkill[] {
  const rank = ({ key }: TrialSkill) => Number(!rivals.some((rival) => rival.key === key));
  const others = library.filter(({ key }) => key !== skill.key);
  return others
    .toSorted((left, right) => rank(left) - rank(right))
    .slice(0, MAX_NEIGHBOURS)
    .map(listingOf);
}

/** Every rival's first query comes before any rival's second. */
const rivalProbesOf = ({ rivals }: TriggersPlan, neighbours: TrialSkill[]): Probe[] =>
  rivals
    .filter((rival) => neighbours.some(({ key }) => key === rival.key))
    .flatMap(({ key, queries }) => [...new Set(queries)].map((query, rank) => ({ key, query, rank })))
    .sort((left, right) => left.rank - right.rank)
    .slice(0, MAX_RIVAL_QUERIES);

function resultOf(
  key: string,
  { query, shouldTrigger }: TriggerQuery,
  trials: Entry[],
  library: TrialSkill[],
): QueryResult {
  const [rate, error] = [rateOf(key, trials), errorIn(trials)];
  const missed = trials.filter(({ loads }) => !loads?.includes(key));
  return {
    query,
    should_trigger: shouldTrigger,
    trigger_rate: rate,
    passed: !error && (shouldTrigger ? rate > THRESHOLD : rate < THRESHOLD),
    takenBy: library.map((other) => other.key).filter((other) => rateOf(other, missed) > 0),
    error,
  };
}

/** Counts real loads beside the nearest served skills. Null if the command does not show what it loads. */
export async function runTriggers(harness: Harness, plan: TriggersPlan): Promise<TriggersRun | null> {
  const { skill, served, queries } = plan;
  const neighbours = neighboursOf(plan);
  const libraries = {
    with: [listingOf(skill), ...neighbours],
    without: [...(served ? [listingOf(served)] : []), ...neighbours],
  };
  const identity = ['triggers', served?.digest, neighbours.map(({ key, digest }) => [key, digest])];
  const tally = new Tally<Entry>(
    harness,
    skill.key,
    harness.journalOf(skill, identity),
    ({ error }) => !error,
  );
  const all: Entry[] = [];
  const trials = new Map<string, Entry[]>();
  const nameOf = (arm: keyof typeof libraries, { key, query }: Probe) =>
    sha256(JSON.stringify([arm, key, query]));
  const trialsOf = (...which: Parameters<typeof nameOf>) => trials.get(nameOf(...which)) ?? [];

  async function run(arm: keyof typeof libraries, probes: Probe[], rounds: number[]): Promise<void> {
    const distinct = [...new Map(probes.map((probe) => [nameOf(arm, probe), probe]))];
    const slots = rounds.flatMap((round) =>
      distinct.map(([name, probe]) => ({ id: `${name}-${round}`, name, probe })),
    );
    tally.expect(slots.map(({ id }) => id));
    await mapConcurrently(slots, harness.concurrency, async ({ id, name, probe: { key, query } }) => {
      const attempt = () =>
        runTrial(
          harness,
          {
            subject: skill,
            skills: libraries[arm],
            inputs: [],
            prompt: query,
            isDecided: ({ skills, steps }) => skills.has(key) || steps >= MAX_STEPS,
          },
          ({ error, loads, model }): Entry => ({ error, loads, model }),
        );
      const entry = await tally.once(
        id,
        attempt,
        ({ error, loads = [] }) =>
          `query ${quote(query)}: ${error?.code ?? `loaded ${loads.join(', ') || 'no skill'}`}`,
      );
      trials.set(name, [...(trials.get(name) ?? []), entry]);
      all.push(entry);
    });
  }

  const own = queries.map(({ query }) => ({ key: skill.key, query }));
  const rivals = rivalProbesOf(plan, neighbours);
  const rounds = Array.from({ length: harness.repeats }, (_, round) => round);
  await run('with', [...own, ...rivals], rounds.slice(0, 1));
  // A command may write its report only when it has loaded something, so one trial that shows loads is enough.
  if (all.length > 0 && !all.some(({ loads, error }) => loads ?? error)) {
    harness.host.terminal.warn(
      `${skill.key}: the agent's command does not show which skills it loads, so none were counted. ` +
        'Have it write {"skills": [...]} to SKILLHIVE_RUN_REPORT.',
    );
    return null;
  }
  await run('with', [...own, ...rivals], rounds.slice(1));

  // Only a query that seems taken is run without this version, to see whether its skill ever had it.
  const lost = rivals.filter((probe) => {
    const beside = trialsOf('with', probe);
    return !errorIn(beside) && rateOf(probe.key, beside) <= THRESHOLD && rateOf(skill.key, beside) > 0;
  });
  await run('without', lost, rounds);
  const taken = lost.filter((probe) => rateOf(probe.key, trialsOf('without', probe)) > THRESHOLD);

  const items = queries.map((one) =>
    resultOf(skill.key, one, trialsOf('with', { key: skill.key, query: one.query }), neighbours),
  );
  const passed = items.filter((item) => item.passed).length;
  return {
    triggers: items.length > 0 ? { method: 'agent', passed, total: items.length, items } : null,
    displaces: [...new Set(taken.map(({ key }) => key))].map((key) => ({
      key,
      queries: taken.filter((probe) => probe.key === key).map(({ query }) => query),
    })),
    failures: rivals.flatMap((probe) => {
      const error = errorIn([...trialsOf('with', probe), ...trialsOf('without', probe)]);
      return error
        ? `The query ${quote(probe.query)} of ${probe.key} ended with ${error.code}. ${error.message}`
        : [];
    }),
    model: all.find(({ model }) => model)?.model ?? null,
  };
}
