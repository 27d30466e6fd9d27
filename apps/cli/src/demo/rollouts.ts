import type { Arm } from '#libs/shared/contracts';
import { mapConcurrently } from '../pool.js';
import { runBy, type Person, type Quality } from './people.js';
import { BETTER_CANDIDATE, WORSE_CANDIDATE } from './revisions.js';
import { filesOf, type DemoSkill } from './skill-files.js';
import type { Stage } from './stage.js';

const AT_ONCE = 8;
const ROUNDS_IN_A_STEP = 9;
const MOST_ROUNDS = 60;

interface Story extends Record<Arm, Quality> {
  skill: DemoSkill;
  prompt: string;
  steps: number[];
}

const GOES_WELL: Story = {
  skill: BETTER_CANDIDATE,
  prompt: 'Review the open pull request',
  steps: [25, 50, 75],
  stable: { successRate: 0.8 },
  candidate: { successRate: 0.91, effort: 0.85 },
};

const GOES_BADLY: Story = {
  skill: WORSE_CANDIDATE,
  prompt: 'Save the notes for this release',
  steps: [35, 70],
  stable: { successRate: 0.93 },
  candidate: { successRate: 0.3, effort: 1.3 },
};

/** One rollout, with people who use whichever version the server gives them. */
class Trial {
  private readonly versions = new Map<Person, number>();

  private constructor(
    private readonly stage: Stage,
    private readonly story: Story,
    private readonly candidate: number,
  ) {}

  static async start(stage: Stage, story: Story): Promise<Trial> {
    const { skill, steps } = story;
    const { version } = await stage.author.skills.upload(skill.key, {
      files: filesOf(skill),
      rollout: { steps },
    });
    const trial = new Trial(stage, story, version);
    await trial.load();
    return trial;
  }

  /** Whoever has the candidate keeps it, and need not ask again. */
  async load(): Promise<void> {
    const everyone = [...this.stage.crews.values()].flatMap(({ people }) => people);
    const asking = everyone.filter((person) => this.versions.get(person) !== this.candidate);
    await mapConcurrently(asking, AT_ONCE, async (person) => {
      const { version } = await person.org.skills.read({ key: this.story.skill.key });
      this.versions.set(person, Number(version));
    });
  }

  async work(rounds: number): Promise<void> {
    const { crews, random } = this.stage;
    for (let round = 0; round < rounds; round++) {
      for (const { org, people } of crews.values()) {
        const runs = people
          .filter(({ activity }) => random.fraction() < activity)
          .map((person) => this.runOf(person));
        if (runs.length > 0) await org.runs.report(runs);
      }
    }
  }

  private runOf(person: Person) {
    const { skill, prompt } = this.story;
    const version = this.versions.get(person);
    const quality = this.story[version === this.candidate ? 'candidate' : 'stable'];
    return { ...runBy(person, quality, this.stage.random), prompt, skills: [{ key: skill.key, version }] };
  }
}

/** The server's worker takes this version back, on the evidence alone. */
export async function rollOutAWorseVersion(stage: Stage): Promise<void> {
  const trial = await Trial.start(stage, GOES_BADLY);
  for (let round = 0; round < MOST_ROUNDS; round += 2) {
    await trial.work(2);
    const { advice } = await stage.owner.rollouts.get(GOES_BADLY.skill.key);
    if (!advice || advice.action === 'roll_back') return;
  }
}

/** It stays at its second step, which lasts a day. */
export async function rollOutABetterVersion(stage: Stage): Promise<void> {
  const trial = await Trial.start(stage, GOES_WELL);
  await trial.work(ROUNDS_IN_A_STEP);
  await stage.reviewer.rollouts.promote(GOES_WELL.skill.key, {
    step: 'next',
    reason: 'It looks good so far.',
  });
  await trial.load();
  await trial.work(ROUNDS_IN_A_STEP);
}
