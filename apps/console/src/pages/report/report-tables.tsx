import { Group } from '@mantine/core';
import type { KeptReason, SkillFigures, TeamFigures } from '#libs/shared/contracts';
import { skillPath, teamPath } from '../../api/paths.js';
import { LongTable } from '../../ui/data-table.js';
import { Section } from '../../ui/page.js';
import { Picker } from '../../ui/picker.js';
import { SearchInput, useSearch } from '../../ui/search-input.js';
import { Empty } from '../../ui/states.js';
import { Muted, RowLink, Visible } from '../../ui/text.js';
import { ScopeTag, Tag, TeamTag } from '../../ui/tones.js';
import { useUrlChoice } from '../../ui/url-state.js';
import { figureColumns } from './figures.js';

const KEPT: Record<KeptReason, string> = {
  pinned: 'pinned',
  automation: 'automated',
  new: 'new',
  unreported_use: 'use unknown',
};

/** The largest come first. A figure that is withheld sorts as none. */
const ORDERS = {
  runs: { label: 'Most runs', of: ({ runs }) => runs ?? 0 },
  users: { label: 'Most users', of: ({ users }) => users },
  listing: { label: 'Most listing tokens', of: ({ listingTokens }) => listingTokens },
  tokens: { label: 'Most tokens in use', of: ({ tokensInUse }) => tokensInUse?.total ?? 0 },
  failures: { label: 'Lowest success', of: ({ outcomes }) => -(outcomes?.successRate ?? 2) },
} satisfies Record<string, { label: string; of: (skill: SkillFigures) => number }>;

const keyOf = ({ scope, key }: SkillFigures) => `${scope} ${key}`;

const skillName = (skill: SkillFigures) => (
  <Group gap={6}>
    {skill.served ? (
      <RowLink to={skillPath(skill, { tab: 'outcomes' })} text={skill.key} />
    ) : (
      <Visible text={skill.key} />
    )}
    {!skill.served && <Tag>not served</Tag>}
    <ScopeTag scope={skill.scope} />
    {skill.owner && <TeamTag team={skill.owner} />}
  </Group>
);

export function Retirements({ skills }: { skills: SkillFigures[] }) {
  const rows = [...skills.filter(({ retire }) => retire), ...skills.filter(({ kept }) => kept)];
  return (
    <Section
      title="What to retire"
      description="Skills that fail, go unused, or cost much for their use. Nothing is changed for you."
    >
      <LongTable
        label="What to retire"
        rows={rows}
        keyOf={keyOf}
        empty={<Muted>No skill's figures call for that.</Muted>}
        columns={{
          Skill: skillName,
          Advice: ({ retire, kept }) =>
            retire ? (
              <Tag tone={retire.reason === 'failing' ? 'bad' : 'warn'}>retire: {retire.reason}</Tag>
            ) : (
              kept && <Tag>keep: {KEPT[kept.reason]}</Tag>
            ),
          Why: ({ retire, kept }) => (retire ?? kept)?.detail,
        }}
      />
    </Section>
  );
}

export function TeamTable({ teams }: { teams: TeamFigures[] }) {
  return (
    <Section title="Teams" description="A run counts once for each team that its person was in.">
      <LongTable
        label="Teams"
        rows={teams}
        keyOf={({ team }) => team ?? ''}
        columns={{
          Team: ({ team, name, listedSkills }) =>
            team && listedSkills !== null ? (
              <RowLink to={teamPath(team)} text={name} />
            ) : (
              <Visible text={name} />
            ),
          'Skills listed': { numeric: ({ listedSkills }) => listedSkills ?? <Muted>deleted</Muted> },
          ...figureColumns<TeamFigures>(),
        }}
      />
    </Section>
  );
}

export function SkillTable({ skills }: { skills: SkillFigures[] }) {
  const matches = useSearch();
  const [order, setOrder] = useUrlChoice('order', ['runs', 'users', 'listing', 'tokens', 'failures']);
  const { of } = ORDERS[order];
  const rows = skills
    .filter(({ key, owner }) => matches(key, owner))
    .sort((left, right) => of(right) - of(left));
  const choices = Object.entries(ORDERS).map(([value, { label }]) => ({ value, label }));
  return (
    <Section
      title="Skills"
      description="Listing tokens are paid in every session. Tokens in use are those of the whole runs that used the skill."
      actions={
        <>
          <SearchInput label="Find a skill or owner" />
          <Picker aria-label="Order" data={choices} value={order} onChange={setOrder} />
        </>
      }
    >
      <LongTable
        label="Skills"
        rows={rows}
        keyOf={keyOf}
        empty={<Empty title={skills.length > 0 ? 'No skill matches' : 'No skills to report on'} />}
        columns={{
          Skill: skillName,
          Loads: { numeric: ({ loads }) => loads },
          ...figureColumns<SkillFigures>(),
        }}
      />
    </Section>
  );
}
