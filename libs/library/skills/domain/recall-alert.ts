import type { ExactVersion } from '#libs/shared/contracts';
import { DAY_MS, type Decider } from '#libs/shared/kernel';

/** A copy may be a little older than the library's. A use from long before that shows a wrong clock. */
const CREDIBLE_LEAD_MS = 7 * DAY_MS;

export interface LateUse extends ExactVersion {
  /** The position of the recall that it came after. */
  recall: number;
  /** The member or key. */
  personId: string;
  /** Null for a run that a key reported. */
  deviceId: string | null;
  usedAt: string;
}

/** `reason` names a blob. */
export type AlertEvent =
  | ({ type: 'SkillUsedAfterRecall' } & LateUse)
  | ({ type: 'SkillAlertDismissed'; reason: string | null } & ExactVersion);

export type AlertCommand =
  ({ type: 'raise' } & LateUse) | ({ type: 'dismiss'; reason: string | null } & ExactVersion);

export interface OpenAlert {
  latest: LateUse;
  users: number;
  raisedAt: string;
}

export interface AlertState {
  recall: number;
  /** The devices and keys that have raised an alert since that recall. */
  users: readonly string[];
  open: OpenAlert | null;
}

const userOf = ({ deviceId, personId }: LateUse) => deviceId ?? personId;

/** Each device or key raises one alert for each recall, however often it loads the files. */
export const recallAlertRules: Decider<AlertState, AlertCommand, AlertEvent> = {
  initial: { recall: 0, users: [], open: null },

  decide(command, { recall, users, open }) {
    if (command.type === 'dismiss') return open ? [{ ...command, type: 'SkillAlertDismissed' }] : [];
    const isNew = command.recall > recall || (command.recall === recall && !users.includes(userOf(command)));
    return isNew ? [{ ...command, type: 'SkillUsedAfterRecall' }] : [];
  },

  evolve(state, event, { at }) {
    if (event.type === 'SkillAlertDismissed') return { ...state, open: null };
    const { type, ...latest } = event;
    const { users, open } = event.recall === state.recall ? state : recallAlertRules.initial;
    return {
      recall: event.recall,
      users: [...users, userOf(latest)],
      open: { latest, users: (open?.users ?? 0) + 1, raisedAt: open?.raisedAt ?? at },
    };
  },
};

/** When a use counts as having happened, in epoch milliseconds. `firstAt` is when the library first had the files. */
export function credibleTime(claimed: number, firstAt: number, now: number): number {
  return claimed > now || claimed < firstAt - CREDIBLE_LEAD_MS ? now : claimed;
}
