// How often a rollout's decision is right, in seeded simulations of teams of several kinds.
import { judge } from '../../dist/libs/learning/rollouts/domain/advice.js';
import { median, printTable } from './measure.js';
import {
  isCompleted,
  isRolledBack,
  isRolledBackEarly,
  shareOf,
  simulateRollout,
  simulateRounds,
  trialsOf,
} from './rollout-simulation.js';

const TEAMS = {
  'the reference team': {},
  'steps on a schedule': { onSchedule: true },
  'a look every 25 runs': { runsPerLook: 25 },
  '3,000 earlier runs': { earlierRuns: 3000 },
  'mild skew': { activity: 'mild' },
  'extreme skew': { activity: 'extreme' },
  'extreme skew, on a schedule': { activity: 'extreme', onSchedule: true },
  'twice the spread of skill': { skill: 1.4 },
  'three times the drift': { drift: 0.9 },
  'base rate 50%': { stable: 0.5 },
  'base rate 95%': { stable: 0.95 },
  '100 people': { people: 100 },
  '100 people, 3,000 earlier runs': { people: 100, earlierRuns: 3000 },
  '30 people': { people: 30 },
  '30 people, on a schedule': { people: 30, onSchedule: true },
};
const AGENTS = {
  alike: { skill: 0 },
  'unequal skill': {},
  'unequal skill and drift': { drift: 0.3 },
  'unequal skill, a look every 4 rounds': { roundsPerLook: 4 },
};

const percent = (results, matches) => `${(100 * shareOf(results, matches)).toFixed(1)}%`;

function teamRow(name, team, trials) {
  const stable = team.stable ?? 0.85;
  const [equal, fall10, fall25] = [0, 0.1, 0.25].map((fall) =>
    trialsOf(trials, (seed) => simulateRollout(judge, seed, { ...team, candidate: stable - fall })),
  );
  return {
    team: name,
    trials,
    'equal: rolled back': percent(equal, isRolledBack),
    completed: percent(equal, isCompleted),
    'after runs': median(equal.filter(isCompleted).map(({ runs }) => runs)) ?? '',
    warned: percent(equal, ({ warned }) => warned),
    '-25: before 50%': percent(fall25, isRolledBackEarly),
    '-10: caught': percent(fall10, isRolledBack),
    '-10: completed': percent(fall10, isCompleted),
  };
}

function agentsRow(name, agents, trials) {
  const [equal, worse] = [0.85, 0.6].map((candidate) =>
    trialsOf(trials, (seed) => simulateRounds(judge, seed, { ...agents, candidate })),
  );
  return {
    agents: name,
    trials,
    'equal: completed': percent(equal, isCompleted),
    'in rounds': median(equal.map(({ rounds }) => rounds)),
    'equal: rolled back': percent(equal, isRolledBack),
    '60%: rolled back': percent(worse, isRolledBack),
    'after rounds': median(worse.map(({ rounds }) => rounds)),
  };
}

export function run({ small }) {
  const trials = small ? 50 : 1000;
  printTable(
    '300 agents, one run each a round, at most 40 rounds (target: 97% end rightly)',
    Object.entries(AGENTS).map(([name, agents]) => agentsRow(name, agents, trials)),
  );
  printTable(
    'Rollouts in steps of 10, 25 and 50% (targets: at most 5% of equal versions rolled back, 95% of -25 before 50%, 70% of -10 caught)',
    Object.entries(TEAMS).map(([name, team], index) =>
      teamRow(name, team, index < 2 ? trials : Math.ceil(trials / 5)),
    ),
  );
}
