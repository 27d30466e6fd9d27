import type { Aggregate } from '#libs/infra/event-store';
import {
  writeOffRules,
  type WriteOff,
  type WriteOffCommand,
  type WriteOffEvent,
} from './domain/write-off.js';

/** One stream for each device that was written off. */
export const writeOffAggregate: Aggregate<WriteOff | null, WriteOffCommand, WriteOffEvent, WriteOff> = {
  ...writeOffRules,
  kind: 'write-off',
  section: 'keys',
  events: { DeviceWrittenOff: 'A device was written off' },
  subjectOf: ({ deviceId }) => deviceId,
  reasonOf: ({ reason }) => reason,
  entry: (state) => state,
};
