import type { Action } from '../commands/action.js';
import { UsageError } from '../failure.js';
import { assertNoScope } from '../setup/scope.js';
import { Setup } from '../setup/setup.js';
import { Undo } from '../setup/undo.js';
import { planView, setupView, undoPlanView, undoView } from '../setup/view.js';
import type { Session } from '../session.js';
import type { View } from '../terminal/terminal.js';

/** True if the person lets it go ahead. A script is shown the plan, and is not asked. */
async function isAccepted<Plan extends object>(
  { terminal }: Session,
  { dryRun, yes }: { dryRun?: boolean; yes?: boolean },
  plan: Plan,
  view: View<Plan>,
): Promise<boolean> {
  if (dryRun) {
    terminal.result({ ...plan, dryRun }, view);
    terminal.note('Nothing was changed.');
    return false;
  }
  terminal.instruct(plan, (shown, style) => [...view(shown, style), '']);
  await terminal.confirm('Go ahead?', yes);
  return true;
}

const undo: Action<'setup'> = async (session, input) => {
  if (input.url) throw new UsageError('--undo takes no URL: it undoes whatever this machine has.');
  const job = new Undo(session, input.agent);
  if (job.isEmpty) {
    const what = input.agent?.join(' and ') ?? 'this machine';
    session.terminal.result({ agents: [] }, () => [`There is no set-up of ${what} to undo.`]);
  } else if (await isAccepted(session, input, job.preview(), undoPlanView))
    session.terminal.result(await job.run(), undoView);
};

export const setup: Action<'setup'> = async (session, input) => {
  assertNoScope(session, 'setup');
  if (input.undo) return undo(session, input);
  const job = await Setup.prepare(session, input);
  if (!(await isAccepted(session, input, await job.preview(), planView))) return;
  const result = await job.run();
  session.terminal.result(result, setupView);
  if (!result.ok) session.exitCode = 1;
};
