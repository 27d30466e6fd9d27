import type { Role, TeamRequest } from '#libs/shared/contracts';
import { filesOf, type DemoSkill } from './skill-files.js';
import * as skills from './skills.js';
import { PROJECT, type Stage } from './stage.js';

interface DemoTeam extends TeamRequest {
  id: string;
  owns: DemoSkill[];
  restricted?: boolean;
}

const TEAMS: DemoTeam[] = [
  {
    id: 'platform',
    name: 'Platform',
    groups: [
      { group: 'platform-engineers', role: 'author' },
      { group: 'platform-leads', role: 'owner' },
    ],
    handles: ['@example/sre'],
    owns: [skills.DEPLOY, skills.MIGRATION, skills.DEPENDENCIES, skills.INCIDENT],
    include: ['owner:platform', 'postmortem', 'release-*'],
  },
  {
    id: 'support',
    name: 'Customer support',
    groups: [{ group: 'support-staff', role: 'member' }],
    members: [{ email: 'support-lead@example.com', role: 'owner' }],
    owns: [skills.REFUND, skills.TRIAGE],
    include: ['owner:support', skills.INCIDENT.key],
  },
  {
    id: 'data',
    name: 'Data',
    groups: [{ group: 'analysts', role: 'reviewer' }],
    owns: [skills.SQL],
    restricted: true,
    include: ['owner:data', skills.MIGRATION.key],
    // Its second version is the one that does worse.
    versions: { [skills.MIGRATION.key]: 1 },
  },
];

export async function formTeams({ owner }: Stage): Promise<void> {
  for (const { id, owns, restricted, ...team } of TEAMS) await owner.teams.save(id, team);
  await owner.selections.saveEveryone({ include: [skills.CODE_REVIEW.key, skills.RELEASE_NOTES.key] });
}

export async function handOutSkills({ owner }: Stage): Promise<void> {
  for (const { id, owns, restricted } of TEAMS) {
    for (const { key } of owns) await owner.skills.setOwner(key, { team: id, restricted });
  }
  await owner.selections.saveProject(PROJECT, {
    include: ['api-*', skills.DEPLOY.key],
    versions: { [skills.DEPLOY.key]: 1 },
  });
}

/** One team proposes a change to another's skill, and is asked about it. */
export async function proposeChange({ issue }: Stage): Promise<void> {
  const inTeam = (team: string, role: Role) => issue({ name: `${team}-${role}`, team, role });
  const [proposer, reviewer] = [await inTeam('support', 'author'), await inTeam('platform', 'reviewer')];
  const { key, steps } = skills.INCIDENT;
  const files = filesOf({ ...skills.INCIDENT, steps: [...steps, 'Tell support what to say to customers.'] });
  const { version } = await proposer.skills.upload(key, { files });
  const question = await reviewer.comments.post(key, {
    version,
    body: 'For every incident, or only major ones?',
  });
  await proposer.comments.post(key, {
    version,
    replyTo: question.id,
    body: 'For every one that customers can see. We hear of them from tickets today.',
  });
}
