import cronstrue from 'cronstrue';
import type { Timing } from '#libs/contracts';

/** "At 07:30, Monday through Friday (UTC)". Cron fields that have no words are shown as they are. */
export function scheduleInWords({ schedule, timezone }: Pick<Timing, 'schedule' | 'timezone'>): string {
  try {
    // With both day fields set, either matches.
    const words = cronstrue
      .toString(schedule, { use24HourTimeFormat: true })
      .replace(', and on ', ', or on ');
    return `${words} (${timezone})`;
  } catch {
    return `${schedule} (${timezone})`;
  }
}
