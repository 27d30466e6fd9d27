import type { Run } from '#libs/shared/contracts';
import { DAY_MS } from '#libs/shared/kernel';
import { mapConcurrently } from '../pool.js';
import { runBy, type Person, type TeamId } from './people.js';
import type { Random } from './random.js';
import type { DemoSkill } from './skill-files.js';
import * as skills from './skills.js';
import type { Agent, Stage } from './stage.js';

const DAYS = 29;
/** A skill's second version takes over on this day. */
const UPDATED_DAYS_AGO = 12;
const CONCURRENT_LOADS = 8;

interface Task {
  agent: Agent;
  skill: DemoSkill;
  prompt: string;
  runs: number;
  /** Of the skill's first version, then of its second. */
  successRates: [number] | [number, number];
}

const task = (
  agent: Agent,
  skill: DemoSkill,
  prompt: string,
  runs: number,
  ...successRates: Task['successRates']
): Task => ({
  agent,
  skill,
  prompt,
  runs,
  successRates,
});

const TASKS = [
  task('coder', skills.DEPLOY, 'Deploy the checkout service', 520, 0.82, 0.92),
  task('coder', skills.CODE_REVIEW, 'Review the open pull request', 440, 0.76, 0.8),
  task('coder', skills.MIGRATION, 'Migrate the orders table', 600, 0.92, 0.5),
  task('coder', skills.DEPENDENCIES, 'Upgrade the HTTP client', 160, 0.78, 0.84),
  task('coder', skills.RELEASE_NOTES, 'Save the notes for this release', 120, 0.93),
  task('support', skills.TRIAGE, 'List the urgent tickets', 360, 0.9),
  task('support', skills.REFUND, 'Hello, can I get a refund?', 200, 0.88, 0.85),
  task('analyst', skills.SQL, 'Show net revenue by week', 320, 0.8),
  task('analyst', skills.INCIDENT, 'Explain the spike in checkout errors', 80, 0.75),
];

const TEAM_OF: Record<Agent, TeamId> = { coder: 'platform', support: 'support', analyst: 'data' };

function runOf({ skill, prompt, successRates }: Task, person: Person, random: Random, now: number): Run {
  // The power leans towards recent days, as use grows.
  const daysAgo = DAYS * random.fraction() ** 1.2;
  const [first, second] = successRates;
  const isUpdated = second !== undefined && daysAgo < UPDATED_DAYS_AGO;
  return {
    ...runBy(person, { successRate: isUpdated ? second : first }, random),
    prompt,
    skills: [{ key: skill.key, version: isUpdated ? 2 : 1 }],
    finishedAt: new Date(now - daysAgo * DAY_MS).toISOString(),
  };
}

export async function reportRuns({ crews, random }: Stage): Promise<void> {
  const now = Date.now();
  for (const [team, { org, people }] of crews) {
    const activity = people.reduce((sum, person) => sum + person.activity, 0);
    for (const task of TASKS.filter(({ agent }) => TEAM_OF[agent] === team)) {
      const runsBy = (person: Person) =>
        Array.from({ length: Math.round((task.runs * person.activity) / activity) }, () =>
          runOf(task, person, random, now),
        );
      await org.runs.report(people.flatMap(runsBy));
    }
  }
}

/** Each agent loads the skills of its own tasks often, and now and then another's. */
export async function loadSkills(stage: Stage): Promise<void> {
  const loads = TASKS.flatMap(({ agent, skill, runs }) => {
    const agents = Array<Agent>(Math.ceil(runs / 120)).fill(agent);
    agents.push(stage.random.pick(['coder', 'support', 'analyst']));
    return agents.map((reader) => ({ reader, key: skill.key }));
  });
  await mapConcurrently(loads, CONCURRENT_LOADS, ({ reader, key }) => stage[reader].skills.read({ key }));
}
