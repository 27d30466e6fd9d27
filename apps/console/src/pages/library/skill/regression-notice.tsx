import { Group } from '@mantine/core';
import type { RatedVersion } from '#libs/contracts';
import { ConfirmButton } from '../../../ui/form-dialog.js';
import { formatNumber, formatPercent } from '../../../ui/format.js';
import { Notice } from '../../../ui/tones.js';
import { describeReceipt } from '../receipts.js';
import { useHome, useMay, useOutcomes, type Subject } from './use-skill.js';

const rateOf = ({ successes, rated }: RatedVersion) =>
  `${formatPercent(successes / rated)} of ${formatNumber(rated)} runs`;

export function RegressionNotice({ subject }: { subject: Subject }) {
  const home = useHome(subject);
  const may = useMay(subject);
  const regression = useOutcomes(subject).data?.regression;
  if (!regression) return null;
  const { key, version, baseline, rollbackTo } = regression;
  const actions = (
    <Group gap="xs">
      {may('skill.approve') && (
        <ConfirmButton
          title={`Keep version ${version}?`}
          verb="Dismiss"
          reason="optional"
          done="The flag is dismissed."
          submit={(reason) => home.outcomes.dismissRegression(key, { version, reason: reason || undefined })}
        >
          These files will not be flagged again.
        </ConfirmButton>
      )}
      {may('ai_skill.set') && rollbackTo && (
        <ConfirmButton
          title={`Roll back to version ${rollbackTo}?`}
          verb="Roll back"
          done={describeReceipt}
          submit={() => home.skills.rollback(key, rollbackTo)}
        >
          Its files become a new version, which goes through today's audit and policy.
        </ConfirmButton>
      )}
    </Group>
  );
  return (
    <Notice
      tone="warn"
      title={`Version ${version} does clearly worse than version ${baseline.version}`}
      action={actions}
    >
      When it was flagged, it had succeeded in {rateOf(regression)}, against {rateOf(baseline)}.
    </Notice>
  );
}
