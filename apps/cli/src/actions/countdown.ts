import { ApiError, countdownPauseMs, type SkillsClient } from '#libs/shared/client';
import { devicesHold, type ExposureQuery, type Holders } from '#libs/shared/contracts';
import { poll } from '../poll.js';
import type { Terminal } from '../terminal/terminal.js';
import { holderTable } from '../views/exposure.js';

/** A server that restarts or is busy must not end a wait of hours. */
const mayPass = (error: unknown): error is ApiError =>
  error instanceof ApiError && (error.code === 'unreachable' || error.status === 429 || error.status >= 500);

/** Waits until no device holds a version or the time is up, and tells each change of the count. */
export async function countDown(
  terminal: Terminal,
  skills: SkillsClient,
  { key, seconds, ...query }: ExposureQuery & { key: string; seconds: number },
): Promise<void> {
  let known: Holders = { holders: [], outstanding: 0 };
  let last: string | undefined;
  const tell = (news: string) => {
    if (news !== last) terminal.note((last = news));
  };
  const check = async () => {
    try {
      const isFirst = known.outstanding === 0;
      known = await skills.exposure(key, { ...query, limit: 1 });
      const { holders, outstanding } = known;
      if (outstanding === 0) return true;
      // Whoever waits can chase these people meanwhile.
      if (isFirst) terminal.instruct(holders, holderTable);
      tell(`${devicesHold(outstanding)} it. Waiting…`);
    } catch (error) {
      if (!mayPass(error)) throw error;
      tell(`${error.message} Waiting…`);
    }
    return undefined;
  };
  await terminal.progress('Waiting for the devices', null, () =>
    poll(seconds * 1000, check, () => countdownPauseMs(known)),
  );
}
