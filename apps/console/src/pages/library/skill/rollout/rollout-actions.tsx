import { Group } from '@mantine/core';
import { describeRollout, type Permission, type RolloutReport } from '#libs/shared/contracts';
import { useOrgIn } from '../../../../api/org.js';
import { ConfirmButton } from '../../../../ui/form-dialog.js';

interface Props {
  rollout: RolloutReport;
  may: (permission: Permission) => boolean;
}

/** Each acts on the candidate that is shown, and not on one that has taken its place. */
export function RolloutActions({ rollout: { key, scope, steps, step, stable, candidate }, may }: Props) {
  const { rollouts } = useOrgIn(scope);
  const { version } = candidate;
  const next = steps[step + 1];
  const about = (reason: string) => ({ version, reason: reason || undefined });
  return (
    // A dialog closes when the rollout moves on, as its question no longer holds.
    <Group key={`${version} ${step}`} gap="xs" justify="flex-end">
      {may('ai_skill.set') && (
        <ConfirmButton
          title={`Stop the rollout of ${key} v${version}?`}
          verb="Stop"
          danger
          reason="optional"
          submit={(reason) => rollouts.stop(key, about(reason))}
          done={describeRollout}
        >
          Those who have version {version} go back to version {stable.version}. A stopped rollout cannot be
          resumed.
        </ConfirmButton>
      )}
      {may('skill.approve') && next !== undefined && (
        <ConfirmButton
          title={`Give ${key} v${version} to ${next}% of people?`}
          verb={`Go to ${next}%`}
          reason="optional"
          submit={(reason) => rollouts.promote(key, { ...about(reason), step: 'next' })}
          done={describeRollout}
        >
          The rollout goes on from there, and is still rolled back if this version does clearly worse.
        </ConfirmButton>
      )}
      {may('skill.approve') && (
        <ConfirmButton
          title={`Give ${key} v${version} to everyone?`}
          verb="Promote"
          reason="optional"
          submit={(reason) => rollouts.promote(key, about(reason))}
          done={describeRollout}
        >
          This ends the comparison with version {stable.version}, so nothing will roll it back by itself.
        </ConfirmButton>
      )}
    </Group>
  );
}
