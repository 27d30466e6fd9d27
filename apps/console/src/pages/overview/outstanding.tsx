import { devicesHold } from '#libs/shared/contracts';
import { pathWith } from '../../api/paths.js';
import { useRead } from '../../api/reads.js';
import { LinkButton } from '../../ui/link-button.js';
import { Notice } from '../../ui/tones.js';

const REFRESH_MS = 15_000;

/** How many devices a recall still waits for. Nothing if none. */
export function Outstanding() {
  const { data } = useRead(
    ['outstanding devices'],
    (org, options) => org.devices.list({ outstanding: true, limit: 1 }, options),
    { refetchInterval: REFRESH_MS },
  );
  if (!data?.total) return null;
  return (
    <Notice
      tone="warn"
      title="A recall has yet to arrive"
      action={<LinkButton to={pathWith('/devices', { skills: 'recalled' })}>Show the devices</LinkButton>}
    >
      {devicesHold(data.total)} a recalled version{!data.seesAll && ', among your own'}.
    </Notice>
  );
}
