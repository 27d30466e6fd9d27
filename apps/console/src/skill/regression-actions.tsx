import { Group } from '@mantine/core';
import { etagOf, scopeQueryOf } from '#libs/client';
import type { Permission, RatedVersion, Regression } from '#libs/contracts';
import { useOrg } from '../api/org.js';
import { ConfirmButton } from '../ui/form-dialog.js';
import { counted, formatPercent } from '../ui/format.js';

export const rateOf = ({ successes, rated }: RatedVersion) =>
  `${formatPercent(successes / rated)} of ${counted(rated, 'run')}`;

interface Props {
  regression: Regression;
  may: (permission: Permission) => boolean;
}

/** Both act on the flagged version alone, and not on one that has taken its place. */
export function RegressionActions({ regression: { key, scope, version, rollbackTo }, may }: Props) {
  const { skills, outcomes } = useOrg().in(scopeQueryOf(scope));

  /** It answers in words, even for a refusal: the flag is gone by then, and this dialog goes with it. */
  async function rollBack(to: number): Promise<string> {
    const served = await skills.get(key);
    if (served.version !== version)
      return `Version ${served.version} has taken its place meanwhile, so nothing was rolled back.`;
    const { state } = await skills.rollback(key, to, { ifMatch: etagOf(served) });
    return state === 'pending' ? 'The rollback is held for review.' : `Rolled ${key} back.`;
  }

  return (
    <Group gap="xs" justify="flex-end">
      {may('ai_skill.set') && rollbackTo !== null && (
        <ConfirmButton
          title={`Roll ${key} back to version ${rollbackTo}`}
          verb="Roll back"
          submit={() => rollBack(rollbackTo)}
          done={(words) => words}
        >
          This makes a new version with the content of version {rollbackTo}.
        </ConfirmButton>
      )}
      {may('skill.approve') && (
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
