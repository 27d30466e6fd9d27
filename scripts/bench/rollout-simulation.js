// Simulated teams for the rollout's decision, which is passed in. The benchmark and a test share this.
import { createHash } from 'node:crypto';
import { seededRandom } from './measure.js';

const STEPS = [10, 25, 50];
const EARLIER = -1;
const logistic = (x) => 1 / (1 + Math.exp(-x));
const normal = (random) => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());

export const ACTIVITY = {
  equal: () => 1,
  mild: (random) => Math.exp(0.6 * normal(random)),
  // The busiest tenth makes about half of the runs.
  heavy: (random) => Math.exp(1.25 * normal(random)),
  // Pareto's 80/20: one person often makes a fifth of the runs.
  extreme: (random) => (1 - random()) ** (-1 / 1.16),
};

const TEAM = {
  people: 500,
  activity: 'heavy',
  /** The standard deviation of people's log-odds of success. With 0.7, most lie between 68% and 96%. */
  skill: 0.7,
  /** How far the log-odds swing over a rollout. With 0.3, that is about 4 points each way. */
  drift: 0.3,
  stable: 0.85,
  candidate: 0.85,
  runsPerStep: 1000,
  runsPerLook: 100,
  /** Runs of the stable version from before the rollout. */
  earlierRuns: 0,
};

/** The log-odds at which these people succeed at this rate on average. */
function levelFor(rate, people) {
  let level = 0;
  for (let round = 0; round < 40; round++) {
    level += 4 * (rate - people.reduce((sum, { skill }) => sum + logistic(level + skill), 0) / people.length);
  }
  return level;
}

function createTeam(seed, team) {
  const random = seededRandom(seed);
  let total = 0;
  const people = Array.from({ length: team.people }, (_, index) => ({
    subject: `p${index}`,
    place: 100 * random(),
    skill: team.skill * normal(random),
    upTo: (total += ACTIVITY[team.activity](random)),
    samples: new Map(),
  }));
  const levels = { stable: levelFor(team.stable, people), candidate: levelFor(team.candidate, people) };
  // A trend in either direction, with a wave on top.
  const [trend, phase] = [random() < 0.5 ? -1 : 1, 2 * Math.PI * random()];
  const driftAt = (time) =>
    team.drift * (trend * (2 * Math.min(time, 1) - 1) + Math.sin(phase + 9 * time) / 2);
  const samples = [];
  return {
    people,
    samples,
    pick() {
      const wanted = total * random();
      let [low, high] = [0, people.length - 1];
      while (low < high) {
        const middle = (low + high) >> 1;
        if (people[middle].upTo < wanted) low = middle + 1;
        else high = middle;
      }
      return people[low];
    },
    /** `time` goes from 0 to 1 over a rollout of the usual length. */
    run(person, period, time) {
      const arm = period !== EARLIER && person.place < STEPS[period] ? 'candidate' : 'stable';
      if (!person.samples.has(period)) {
        samples.push({ subject: person.subject, arm, period, runs: 0, rated: 0, successes: 0 });
        person.samples.set(period, samples.at(-1));
      }
      const sample = person.samples.get(period);
      sample.runs++;
      sample.rated++;
      if (random() < logistic(levels[arm] + person.skill + driftAt(time))) sample.successes++;
    },
  };
}

/**
 * One rollout, looked at often, in which `minHours` is the time that `runsPerStep` runs take.
 * With `onSchedule`, a step ends then whatever the evidence, so there are just three steps' runs to go by.
 * Otherwise it goes on for up to three times as long.
 */
export function simulateRollout(judge, seed, { onSchedule = false, ...options }) {
  const team = { ...TEAM, ...options };
  const { samples, pick, run } = createTeam(seed, team);
  for (let count = 0; count < team.earlierRuns; count++) run(pick(), EARLIER, 0);
  const usual = STEPS.length * team.runsPerStep;
  const result = { end: 'running', step: 0, runs: 0, warned: false };
  for (let inStep = 0; result.runs < (onSchedule ? usual : 3 * usual);) {
    for (let count = 0; count < team.runsPerLook; count++) run(pick(), result.step, result.runs++ / usual);
    inStep += team.runsPerLook;
    const hours = inStep / team.runsPerStep;
    const { advice } = judge(samples, { steps: STEPS, step: result.step, minHours: 1, hours });
    result.warned ||= advice.reason === 'sample_ratio_mismatch';
    if (advice.action === 'roll_back' || advice.action === 'complete')
      return { ...result, end: advice.action };
    if (advice.action === 'advance' || (onSchedule && hours >= 1 && result.runs < usual)) {
      result.step++;
      inStep = 0;
    }
  }
  return result;
}

/** Agents that each report one run a round, under `minHours: 0`, for at most 40 rounds. */
export function simulateRounds(judge, seed, { roundsPerLook = 1, ...options }) {
  const { people, samples, run } = createTeam(seed, { ...TEAM, people: 300, drift: 0, ...options });
  let step = 0;
  for (let round = 1; round <= 40; round++) {
    for (const person of people) run(person, step, round / 40);
    if (round % roundsPerLook > 0) continue;
    const { action } = judge(samples, { steps: STEPS, step, minHours: 0, hours: 0 }).advice;
    if (action === 'roll_back' || action === 'complete') return { end: action, step, rounds: round };
    if (action === 'advance') step++;
  }
  return { end: 'running', step, rounds: 40 };
}

/** The seeds are hashed, as related ones give related draws. */
export const trialsOf = (count, simulate) =>
  Array.from({ length: count }, (_, trial) =>
    simulate(1 + (createHash('sha256').update(`${trial}`).digest().readUIntBE(0, 6) % 2147483646)),
  );

export const shareOf = (results, matches) => results.filter(matches).length / results.length;
export const isRolledBack = ({ end }) => end === 'roll_back';
export const isRolledBackEarly = (result) => isRolledBack(result) && STEPS[result.step] < 50;
export const isCompleted = ({ end }) => end === 'complete';
