import { Refusal } from '#libs/shared/kernel';
import type { SkillFact } from './events.js';
import { currentOf, type SkillHistory } from './history.js';
import { noSuchSkill } from './refusals.js';
import { isOfPlugin, WHY_NO_PLUGINS, wishOfHeld } from './rollout-start.js';
import { runningHoldoutOf, runningRolloutOf } from './trial-history.js';

export interface StartHoldout {
  type: 'startHoldout';
  id: string;
  percent: number;
  endsAt: string;
}

function obstacleTo(history: SkillHistory): string | undefined {
  const { key } = history;
  const running = runningHoldoutOf(history);
  if (running)
    return `${key} is withheld from ${running.percent}% until ${running.endsAt}. Stop that holdout first.`;
  if (!currentOf(history) || history.mode !== 'enabled')
    return `Nobody is served ${key}, so there is nothing to withhold. Approve or enable it first.`;
  if (isOfPlugin(history))
    return `${key} is a plugin or part of one, and cannot be withheld. ${WHY_NO_PLUGINS}`;
  if (runningRolloutOf(history))
    return `A rollout of ${key} is running. Let it end, promote it or stop it first.`;
  if (wishOfHeld(history)) return `A held version of ${key} is to be rolled out. Have it decided first.`;
  return undefined;
}

export function decideStartHoldout(
  { id, percent, endsAt }: StartHoldout,
  history: SkillHistory,
): SkillFact[] {
  if (history.versions.length === history.removedThrough) throw noSuchSkill(history.key, history.scope);
  const obstacle = obstacleTo(history);
  if (obstacle) throw new Refusal('conflict', obstacle);
  return [{ type: 'SkillHoldoutStarted', id, percent, endsAt }];
}

export function decideStopHoldout(history: SkillHistory): SkillFact[] {
  const { key, scope, versions } = history;
  if (versions.length === 0) throw noSuchSkill(key, scope);
  const holdout = runningHoldoutOf(history);
  if (!holdout) throw new Refusal('conflict', `No holdout of ${key} is running in the scope ${scope}.`);
  return [{ type: 'SkillHoldoutEnded', id: holdout.id, status: 'stopped' }];
}

/** Ends the running holdout if these facts end the skill, or its time has run out by `now`. */
export function withHoldoutEnded(facts: SkillFact[], history: SkillHistory, now = -Infinity): SkillFact[] {
  const holdout = runningHoldoutOf(history);
  if (!holdout) return facts;
  const isOver = Date.parse(holdout.endsAt) <= now;
  if (!isOver && !facts.some(({ type }) => type === 'SkillRemoved' || type === 'SkillExpired')) return facts;
  return [{ type: 'SkillHoldoutEnded', id: holdout.id, status: isOver ? 'completed' : 'stopped' }, ...facts];
}
