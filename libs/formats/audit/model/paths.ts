import { hasGap } from './value.js';

const HOME = /^\/(?:(?:home|users)\/[^/]+|root|var\/root)(?=\/|$)/;
const EVERYTHING = /^(?:[*?.]|\[[^\]]{0,12}\])*\*(?:\.\*)?$/;
const SYSTEM =
  /^\/(?:bin|boot|dev|etc|lib(?:32|64)?|opt|proc|sbin|srv|sys|usr|var|system|library|applications|windows|program ?files[^/]*|programdata)(?:\/|$)/;
const ACCOUNTS = /^\/etc\/(?:passwd|g?shadow|sudoers(?:\.d(?:\/.*)?)?)-?$/;

/**
 * One spelling for each place: lower case, forward slashes, no drive, no `.` and no trailing `*`.
 * `~` becomes `/home/~`. Only a relative path keeps `..`, at its start.
 */
export function canonical(path: string, directory?: string): string {
  let text = path.toLowerCase().replaceAll('\\', '/');
  if (/^(?:[%~]|.:)/.test(text))
    text = text
      .replace(/^(?:%(?:userprofile|homepath)%|~[\w-]*)(?=\/|$)/, '/home/~')
      .replace(/^%(local)?appdata%/, (_, local) => `/home/~/appdata/${local ? 'local' : 'roaming'}`)
      .replace(/^%(?:systemroot|windir)%/, '/windows')
      .replace(/^(?:[a-z]:|%(?:system|home)drive%)(?=\/|$)/, '/');
  if (text === '') return '';
  if (directory && !text.startsWith('/') && !hasGap(text.charAt(0))) text = `${directory}/${text}`;

  const absolute = text.startsWith('/');
  const steps: string[] = [];
  for (const step of text.split('/')) {
    if (step === '' || step === '.') continue;
    if (step !== '..') steps.push(step);
    else if (steps.length > 0 && steps.at(-1) !== '..') steps.pop();
    else if (!absolute) steps.push(step);
  }
  while (isEverything(steps.at(-1))) steps.pop();
  if (absolute && steps[0] === 'private' && steps.length > 1) steps.shift();
  return (absolute ? '/' : '') + steps.join('/');
}

function isEverything(step: string | undefined): boolean {
  return step !== undefined && step.length <= 24 && EVERYTHING.test(step);
}

/** How many folders a canonical path climbs, and where it leads if that reaches the root. */
export function climb(path: string): { steps: number; reaches: string } {
  let steps = 0;
  while (path.startsWith('../', steps * 3)) steps += 1;
  return { steps, reaches: steps > 0 ? `/${path.slice(steps * 3)}` : path };
}

/** What follows the home folder in a canonical path, if it lies in one. */
export function belowHome(path: string): string | undefined {
  const home = HOME.exec(path);
  return home ? path.slice(home[0].length) : undefined;
}

export function isSystemPath(path: string): boolean {
  return SYSTEM.test(path);
}

export function isAccountFile(path: string): boolean {
  return ACCOUNTS.test(path);
}
