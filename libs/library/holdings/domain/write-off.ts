import type { Decider, Stamp } from '#libs/shared/kernel';

export interface WriteOffCommand {
  deviceId: string;
  /** A blob. */
  reason: string;
}

export type WriteOffEvent = { type: 'DeviceWrittenOff' } & WriteOffCommand;

export interface WriteOff extends Stamp {
  reason: string;
}

/** An owner gives a device up as lost, so that no recall waits for it. */
export const writeOffRules: Decider<WriteOff | null, WriteOffCommand, WriteOffEvent> = {
  initial: null,
  decide: (command, earlier) => (earlier ? [] : [{ type: 'DeviceWrittenOff', ...command }]),
  evolve: (_state, { reason }, { actor, at }) => ({ reason, actor, at }),
};
