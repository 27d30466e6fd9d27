import type { Action } from '../commands/action.js';
import { holdoutView } from '../views/holdout.js';
import { commandLine, inScope, shellWord, shortTime } from '../views/words.js';

const showLine = (key: string) => `See the result: ${commandLine(`skill holdout show ${shellWord(key)}`)}`;

export const skillHoldoutStart: Action<'skill holdout start'> = async (session, { key, percent, days }) => {
  const { holdouts } = await session.org();
  session.terminal.result(await holdouts.start(key, { percent, days }), (holdout, style) => [
    `${style.bold(holdout.key)}${inScope(holdout.scope)} is withheld from ${holdout.percent}% of people until ${shortTime(holdout.endsAt)}.`,
    showLine(holdout.key),
  ]);
};

export const skillHoldoutShow: Action<'skill holdout show'> = async (session, { key }) => {
  const { holdouts } = await session.org();
  session.terminal.result(await holdouts.get(key), holdoutView);
};

export const skillHoldoutStop: Action<'skill holdout stop'> = async (session, { key }) => {
  const { holdouts } = await session.org();
  session.terminal.result(await holdouts.stop(key), (holdout, style) => [
    `Stopped the holdout of ${style.bold(holdout.key)}${inScope(holdout.scope)}. Everyone gets it again.`,
    showLine(holdout.key),
  ]);
};
