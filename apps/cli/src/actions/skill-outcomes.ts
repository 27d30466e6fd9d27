import { allPages } from '#libs/shared/client';
import type { Action } from '../commands/action.js';
import { hasCode, ignoring } from '../failure.js';
import { outcomesView } from '../views/outcomes.js';
import { inScope } from '../views/words.js';
import { versionOf } from './skill-change.js';

export const skillOutcomes: Action<'skill outcomes'> = async (session, { key }) => {
  const org = await session.org();
  session.terminal.result(await allPages((page) => org.outcomes.list(key, page)), outcomesView);
};

export const skillDismiss: Action<'skill dismiss'> = async (session, target) => {
  const version = versionOf(target);
  const org = await session.org();
  const dismissal = { version, reason: target.reason };
  // A version may be flagged by its evals, by its runs, or by both.
  const ofEvals = await org.evals.dismissRegression(target.key, dismissal).catch(ignoring('not_found'));
  const receipt = await org.outcomes.dismissRegression(target.key, dismissal).catch((error: unknown) => {
    if (ofEvals && hasCode(error, 'not_found')) return ofEvals;
    throw error;
  });
  session.terminal.result(receipt, ({ key, scope }, style) => [
    `Dismissed the regression of ${style.bold(key)} v${version}${inScope(scope)}.`,
  ]);
};
