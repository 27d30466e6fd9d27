import { Group } from '@mantine/core';
import { etagOf, scopeQueryOf } from '#libs/client';
import type { RatedVersion, Regression } from '#libs/contracts';
import { useOrg } from '../../api/org.js';
import { skillPath } from '../../api/paths.js';
import { useCan } from '../../api/session.js';
import { DataTable } from '../../ui/data-table.js';
import { ConfirmButton } from '../../ui/form-dialog.js';
import { counted, formatPercent } from '../../ui/format.js';
import { RowLink, Time, Visible } from '../../ui/text.js';
import { ScopeTag } from '../../ui/tones.js';

const rateOf = ({ successes, rated }: RatedVersion) =>
  `${formatPercent(successes / rated)} of ${counted(rated, 'run')}`;

function Actions({ regression: { key, scope, version, rollbackTo } }: { regression: Regression }) {
  const { skills, outcomes } = useOrg().in(scopeQueryOf(scope));
  const [mayRollBack, mayDismiss] = [useCan('ai_skill.set'), useCan('skill.approve')];

  async function rollBack(to: number) {
    const served = await skills.get(key);
    if (served.version !== version) {
      throw new Error(`Version ${served.version} has taken its place meanwhile, so nothing was rolled back.`);
    }
    return skills.rollback(key, to, { ifMatch: etagOf(served) });
  }

  return (
    <Group gap="xs" justify="flex-end">
      {mayRollBack && rollbackTo !== null && (
        <ConfirmButton
          title={`Roll ${key} back to version ${rollbackTo}`}
          verb="Roll back"
          submit={() => rollBack(rollbackTo)}
          done={({ state }) =>
            state === 'pending' ? 'The rollback is held for review.' : `Rolled ${key} back.`
          }
        >
          This makes a new version with the content of version {rollbackTo}.
        </ConfirmButton>
      )}
      {mayDismiss && (
        <ConfirmButton
          title={`Keep version ${version} of ${key}`}
          verb="Dismiss"
          reason="optional"
          submit={(reason) => outcomes.dismissRegression(key, { version, reason: reason || undefined })}
          done={`Kept version ${version} of ${key}.`}
        >
          Agents keep getting it, and this content is not flagged again.
        </ConfirmButton>
      )}
    </Group>
  );
}

export function Regressions({ regressions }: { regressions: Regression[] }) {
  return (
    <DataTable
      label="Regressions"
      rows={regressions}
      keyOf={({ scope, key }) => `${scope} ${key}`}
      columns={[
        {
          header: 'Version',
          cell: (regression) => (
            <Group gap={6}>
              <RowLink to={skillPath(regression, { tab: 'outcomes' })}>
                <Visible text={regression.key} /> v{regression.version}
              </RowLink>
              <ScopeTag scope={regression.scope} />
            </Group>
          ),
        },
        { header: 'Succeeds in', cell: rateOf },
        { header: 'Before', cell: ({ baseline }) => `${rateOf(baseline)} (v${baseline.version})` },
        { header: 'Flagged', cell: ({ flaggedAt }) => <Time at={flaggedAt} /> },
        { header: 'Actions', kind: 'actions', cell: (regression) => <Actions regression={regression} /> },
      ]}
    />
  );
}
