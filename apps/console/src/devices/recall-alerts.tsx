import { Group, Stack } from '@mantine/core';
import { Link } from 'react-router';
import { pluginNameOf, type RecallAlert, type SkillAddress } from '#libs/shared/contracts';
import { useOrgIn } from '../api/org.js';
import { skillPath } from '../api/paths.js';
import { useRead } from '../api/reads.js';
import { useCanAnywhere } from '../api/session.js';
import { ConfirmButton } from '../ui/form-dialog.js';
import { formatNumber } from '../ui/format.js';
import { Time, Visible } from '../ui/text.js';
import { Notice, ScopeTag } from '../ui/tones.js';
import { IncidentMenu } from './incident-menu.js';

const REFRESH_MS = 15_000;

function Alert({ alert }: { alert: RecallAlert }) {
  const { key, scope, version, users, latest } = alert;
  const { skills } = useOrgIn(scope);
  const mayDismiss = useCanAnywhere('skill.approve');
  const name = `${pluginNameOf(key)} v${version}`;
  const actions = (
    <Group gap="xs">
      <IncidentMenu of={alert} />
      {mayDismiss && (
        <ConfirmButton
          title={`Dismiss the alert for ${name}?`}
          verb="Dismiss"
          reason="optional"
          done="The alert is dismissed."
          button={{ 'aria-label': `Dismiss the alert for ${name}` }}
          submit={(reason) => skills.dismissAlert(key, { version, reason: reason || undefined })}
        >
          The incident report keeps these uses. A use by another device or key raises the alert again.
        </ConfirmButton>
      )}
    </Group>
  );
  return (
    <Notice tone="bad" title="Used after its recall" action={actions}>
      <Link to={skillPath(alert, { tab: 'usage', of: version })}>
        <Visible text={name} />
      </Link>{' '}
      <ScopeTag scope={scope} /> was used by{' '}
      {users > 1 && `${formatNumber(users)} devices or keys, most recently `}
      <Visible text={latest.person.name + (latest.device ? ` on ${latest.device.name}` : '')} />,{' '}
      <Time at={latest.usedAt} />.
    </Notice>
  );
}

/** The open alerts for use after a recall, of one skill or of all. The page's own reads report a failure. */
export function RecallAlerts({ of }: { of?: SkillAddress }) {
  const { data = [] } = useRead(
    ['recall alerts'],
    async (org, options) => (await org.skills.listReviews({ limit: 1 }, options)).alerts,
    { refetchInterval: REFRESH_MS },
  );
  const alerts = data.filter(({ key, scope }) => !of || (key === of.key && scope === of.scope));
  if (alerts.length === 0) return null;
  return (
    <Stack gap="xs">
      {alerts.map((alert) => (
        <Alert key={alert.digest} alert={alert} />
      ))}
    </Stack>
  );
}
