import { oneLine, truncate } from '#libs/shared/kernel';
import { inert } from '../terminal/inert.js';
import { count } from '../views/words.js';
import type { DeviceStatus } from './status.js';

const DAY_MS = 86_400_000;
/** For how long a copy that was moved aside is mentioned, and after how long a silence is. */
const DAYS = 3;
const LONGEST_DETAIL = 300;

export interface Findings extends DeviceStatus {
  /** How to run the installed client. */
  command: string;
  url: string;
  /** What the server said when it ended the device's access. */
  refusal?: string;
  /** Why the server could not be asked. */
  outage?: string;
  /** What went wrong on this machine, and will again. */
  faults: string[];
}

const brief = (text: string) => truncate(oneLine(text), LONGEST_DETAIL);

export const isRecent = (time: string, now: Date): boolean =>
  now.getTime() - Date.parse(time) < DAYS * DAY_MS;

/** What the person should know at the start of a session, if anything. */
export function noticeOf(findings: Findings, now: Date): string | undefined {
  const { command, url, ended, refusal, outage, faults, contactAt, isOutdated, setAside = [] } = findings;
  const setup = `${command} setup ${url}`;
  const lines: string[] = [];
  if (ended) {
    const removed = faults.length > 0 ? '' : ", and the org's skills were removed";
    lines.push(
      `This device's access has ended${removed}. ${brief(refusal ?? '')} To sign in again: ${setup}`,
      `To take Skillhive off this machine: ${command} setup --undo`,
    );
  } else if (outage && contactAt && !isRecent(contactAt, now)) {
    const days = count(Math.floor((now.getTime() - Date.parse(contactAt)) / DAY_MS), 'day');
    lines.push(
      `Your skills were last checked ${days} ago, and may be out of date or recalled. ${brief(outage)}`,
    );
  }
  const last = setAside.at(-1);
  if (last) {
    const others = setAside.length > 1 ? ` ${setAside.length - 1} more went to the same folder.` : '';
    lines.push(
      `Your copy of ${brief(last.name)} may no longer be used, and was moved to ${last.movedTo}.${others}`,
    );
  }
  if (faults[0]) lines.push(`${brief(faults[0])} For details: ${command} sync`);
  if (isOutdated && !ended) lines.push(`The client is out of date. To update it: ${setup}`);
  return lines.length > 0 ? `Skillhive: ${inert(lines.join('\n'))}` : undefined;
}
