import { DEFAULT_TIMING, type AutomationEvals, type Origin, type Timing } from '#libs/shared/contracts';
import { quote, Refusal, type Decider } from '#libs/shared/kernel';

export interface Definition extends Timing {
  profile: string;
  /** The blob that holds its name and prompt. */
  text: string;
  /** It evaluates skills, and its prompt is empty. */
  evals?: AutomationEvals;
}

export interface AutomationState {
  id: string;
  definition: Definition;
  enabled: boolean;
  origin: Origin | null;
  createdAt: string;
  /** Its slots count from here: time spent disabled, or on another schedule, is not made up. */
  since: string;
}

export type AutomationEvent = { automationId: string } & (
  | { type: 'AutomationCreated'; definition: Definition; enabled: boolean; origin: Origin | null }
  | { type: 'AutomationChanged'; definition: Definition }
  | { type: 'AutomationEnabled' }
  | { type: 'AutomationDisabled' }
  | { type: 'AutomationRemoved' }
);

export type AutomationCommand = { automationId: string } & (
  | { type: 'save'; definition: Definition; enabled: boolean | undefined; origin: Origin | null }
  | { type: 'switch'; enabled: boolean }
  | { type: 'remove' }
);

export const AUTOMATION_ID = {
  pattern: /^[a-z0-9][a-z0-9_-]{0,63}$/,
  expects: '1 to 64 of a-z, 0-9, underscores and hyphens, starting with a letter or digit',
};

const FIELDS = ['schedule', 'profile', 'text', ...Object.keys(DEFAULT_TIMING)] as (keyof Definition)[];

const spellingOf = (evals?: AutomationEvals) => evals && JSON.stringify([evals.skills, evals.held]);

export const isSameEvals = (left?: AutomationEvals, right?: AutomationEvals): boolean =>
  spellingOf(left) === spellingOf(right);

export const isSameDefinition = (left: Definition, right: Definition): boolean =>
  FIELDS.every((field) => left[field] === right[field]) && isSameEvals(left.evals, right.evals);

/** One spelling for each meaning, so that saving the same choice again is no change. */
export function normaliseEvals({ skills, held }: AutomationEvals): AutomationEvals {
  if (skills?.length === 0)
    throw new Refusal('invalid_request', 'evals.skills is empty. Name a skill, or leave it out for all.');
  return { ...(skills && { skills: [...new Set(skills)].sort() }), ...(held && { held }) };
}

export const sessionKeyOf = (profile: string): string => `agent:${profile}:main`;

export const noSuchAutomation = (id: string): Refusal =>
  Refusal.withFix(
    'not_found',
    `There is no automation ${quote(id)}.`,
    '"skillhive automation list" shows those that exist.',
  );

function switched({ id: automationId, enabled }: AutomationState, wanted = enabled): AutomationEvent[] {
  return wanted === enabled
    ? []
    : [{ type: wanted ? 'AutomationEnabled' : 'AutomationDisabled', automationId }];
}

export const automationRules: Decider<AutomationState | null, AutomationCommand, AutomationEvent> = {
  initial: null,

  decide(command, automation) {
    const { automationId } = command;
    if (command.type === 'save') {
      const { definition, enabled, origin } = command;
      if (!automation)
        return [{ type: 'AutomationCreated', automationId, definition, enabled: enabled ?? true, origin }];
      const switches = switched(automation, enabled);
      if (isSameDefinition(automation.definition, definition)) return switches;
      return [{ type: 'AutomationChanged', automationId, definition }, ...switches];
    }
    if (!automation) throw noSuchAutomation(automationId);
    return command.type === 'switch'
      ? switched(automation, command.enabled)
      : [{ type: 'AutomationRemoved', automationId }];
  },

  evolve(automation, event, { at }) {
    if (event.type === 'AutomationCreated') {
      const { automationId: id, definition, enabled, origin } = event;
      return { id, definition, enabled, origin, createdAt: at, since: at };
    }
    if (!automation || event.type === 'AutomationRemoved') return null;
    if (event.type !== 'AutomationChanged')
      return { ...automation, enabled: event.type === 'AutomationEnabled', since: at };
    const [before, after] = [automation.definition, event.definition];
    const keepsSlots = before.schedule === after.schedule && before.timezone === after.timezone;
    return { ...automation, definition: after, since: keepsSlots ? automation.since : at };
  },
};
