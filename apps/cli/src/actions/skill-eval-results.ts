import { allPages } from '#libs/shared/client';
import type { Action } from '../commands/action.js';
import { resultsView, resultView } from '../views/eval-results.js';

export const skillEvalResults: Action<'skill eval-results'> = async (session, { key, version, id }) => {
  const { evals } = await session.org();
  if (id !== undefined) session.terminal.result(await evals.get(key, String(id)), resultView);
  else session.terminal.result(await allPages((page) => evals.list(key, { ...page, version })), resultsView);
};
