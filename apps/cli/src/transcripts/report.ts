import { OUTCOMES, type Outcome } from '#libs/shared/contracts';
import type { Turn } from './turn.js';

/** What a machine that is set up answers to `report_run`, which it keeps from the server. */
export const VERDICT_NOTED = 'The verdict is noted. It is recorded with this turn when that ends.';

export const outcomeIn = (value: unknown): Outcome | undefined =>
  OUTCOMES.find((outcome) => outcome === value);

export function noteReport(turn: Turn, outcome: unknown, result: string): void {
  turn.reported = outcomeIn(outcome) ?? turn.reported;
  turn.isReported ||= !result.includes(VERDICT_NOTED);
}
