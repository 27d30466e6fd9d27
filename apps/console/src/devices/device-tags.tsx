import { Group } from '@mantine/core';
import { behindCounts, type CopyState, type Device, type DeviceStatus } from '#libs/shared/contracts';
import { formatNumber } from '../ui/format.js';
import { Muted, Time } from '../ui/text.js';
import { StatusTag, Tag, type Tone } from '../ui/tones.js';

export const STATE_TONES: Record<DeviceStatus, Tone> = {
  active: 'good',
  silent: 'warn',
  ended: 'bad',
  written_off: 'neutral',
};

export const COPY_TONES: Record<CopyState | 'edited', Tone> = {
  recalled: 'bad',
  withdrawn: 'warn',
  outdated: 'warn',
  missing: 'warn',
  edited: 'info',
  replaced: 'neutral',
  current: 'good',
};

export function StateTag({ state }: { state: DeviceStatus }) {
  return <StatusTag status={state} tone={STATE_TONES[state]} />;
}

export function LastContact({ at }: { at: string | null }) {
  return at ? <Time at={at} /> : <Muted>Never</Muted>;
}

export function BehindTags({ device: { behind, client, lastContactAt } }: { device: Device }) {
  const counts = behindCounts(behind);
  if (counts.length === 0 && !client?.outdated) return <Muted>{lastContactAt ? 'Nothing' : 'Unknown'}</Muted>;
  return (
    <Group gap={4} component="span" display="inline-flex">
      {counts.map(({ state, count }) => (
        <Tag key={state} tone={COPY_TONES[state]}>
          {formatNumber(count)} {state}
        </Tag>
      ))}
      {client?.outdated && <Tag>outdated client</Tag>}
    </Group>
  );
}
