import type { Action } from '../commands/action.js';
import { rolloutView, steeredView } from '../views/rollouts.js';

export const skillRolloutShow: Action<'skill rollout show'> = async (session, { key }) => {
  const { rollouts } = await session.org();
  session.terminal.result(await rollouts.get(key), rolloutView);
};

export const skillRolloutPromote: Action<'skill rollout promote'> = async (session, input) => {
  const { key, next, version, reason } = input;
  const { rollouts } = await session.org();
  session.terminal.result(
    await rollouts.promote(key, { step: next ? 'next' : 'all', version, reason }),
    steeredView,
  );
};

export const skillRolloutStop: Action<'skill rollout stop'> = async (session, { key, version, reason }) => {
  const { rollouts } = await session.org();
  session.terminal.result(await rollouts.stop(key, { version, reason }), steeredView);
};
