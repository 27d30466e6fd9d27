import { Group } from '@mantine/core';
import { skillPath } from '../../api/paths.js';
import { useRead } from '../../api/reads.js';
import { DataTable } from '../../ui/data-table.js';
import { LinkButton } from '../../ui/link-button.js';
import { Section } from '../../ui/page.js';
import { RowLink, Time, Visible } from '../../ui/text.js';
import { ScopeTag } from '../../ui/tones.js';
import { LIVE } from './inbox.js';

/** The decision is taken on the rollout's own tab, beside its figures. */
export function AskingRollouts() {
  const { data: rollouts = [] } = useRead(
    ['asking rollouts'],
    async (org, options) => (await org.skills.listReviews({ limit: 1 }, options)).rollouts,
    LIVE,
  );
  if (rollouts.length === 0) return null;
  return (
    <Section
      title="Rollouts"
      description="The runs cannot settle these, so someone has to promote or stop them."
    >
      <DataTable
        label="Rollouts that ask for a decision"
        rows={rollouts}
        keyOf={({ id }) => id}
        columns={{
          Version: (rollout) => (
            <Group gap={6}>
              <RowLink to={skillPath(rollout, { tab: 'rollout' })}>
                <Visible text={rollout.key} /> v{rollout.candidate.version}
              </RowLink>
              <ScopeTag scope={rollout.scope} />
            </Group>
          ),
          Reaches: ({ percent, stable }) => `${percent}% of people, beside v${stable.version}`,
          Started: ({ startedAt }) => <Time at={startedAt} />,
          Asked: ({ askedAt }) => askedAt && <Time at={askedAt} />,
        }}
        actions={(rollout) => <LinkButton to={skillPath(rollout, { tab: 'rollout' })}>Decide</LinkButton>}
      />
    </Section>
  );
}
