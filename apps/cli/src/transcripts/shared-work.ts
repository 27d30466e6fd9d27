import { homedir, userInfo } from 'node:os';
import { goesOn, homeOf, stepsOf } from '#libs/formats/evidence';
import type { Run } from '#libs/shared/contracts';
import { rootOf } from './repository.js';
import type { Turn } from './turn.js';
import { sendableText, withoutFolders } from './withhold.js';

/** A process may run under a number that has no name. */
function userName(): string | undefined {
  try {
    return userInfo().username;
  } catch {
    return undefined;
  }
}

/** An agent's `cd` lasts into later turns, and the folder may be gone by now, so the session's first one counts too. */
function workspaceOf({ cwd = '', firstCwd }: Turn): string {
  const isBelow =
    firstCwd &&
    firstCwd !== homedir() &&
    cwd.startsWith(firstCwd) &&
    /^[\\/]/.test(cwd.slice(firstCwd.length));
  const root = cwd && rootOf(cwd);
  return isBelow && root === cwd ? rootOf(firstCwd) : root;
}

/**
 * What a shared run has beyond a private one. A turn that corrects or continues those before it has the whole task's
 * steps and its first prompt, since only the last turn succeeds. Turns that began before `since` are left out.
 */
export function sharedWorkOf(turn: Turn, since = 0): Pick<Run, 'steps' | 'task'> {
  if (turn.startedAt < since) return {};
  // A turn that did nothing, such as a word of thanks, would only repeat the task.
  const earlier = turn.steps?.length ? (turn.earlier ?? []) : [];
  const isApart = (each: Turn) =>
    each.startedAt < since || !goesOn(each) || !!sendableText(each.prompt, each.answer).heldSecret;
  const task = earlier.slice(earlier.findLastIndex(isApart) + 1);
  const root = workspaceOf(turn);
  const steps = stepsOf([...task, turn], { root, home: homedir(), user: userName() });
  const first = task[0]?.prompt;
  return {
    steps: steps.length > 0 ? steps : undefined,
    task: first && sendableText(withoutFolders(first, { root, home: homeOf(root) ?? homedir() })).prompt,
  };
}
