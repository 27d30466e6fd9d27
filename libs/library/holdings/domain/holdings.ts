import { sha256 } from '#libs/shared/kernel';
import { isPlaced, WAS_VISIBLE, type Places } from './places.js';

/** What a device holds, by the number of the files: where, and since when in epoch milliseconds. */
export type Holdings = Record<number, [places: Places, since: number]>;

/** What one report says, by the number of the files. */
export type Reported = ReadonlyMap<number, Places>;

export interface Removal {
  number: number;
  places: Places;
  since: number;
}

export const entriesOf = (holdings: Holdings): Removal[] =>
  Object.entries(holdings).map(([number, [places, since]]) => ({ number: Number(number), places, since }));

export const fingerprintOf = (reported: Reported): string =>
  sha256([...reported].sort(([one], [other]) => one - other).join(' ')).slice(0, 32);

/** Files that were served to a device, and so lie in no known place. */
export const fetchedAt = (numbers: readonly number[], now: number): Holdings =>
  Object.fromEntries(numbers.map((number) => [number, [WAS_VISIBLE, now]]));

/** What is held after a report, and what has gone with it. Files that move to another place keep their time. */
export function afterReport(
  before: Holdings,
  reported: Reported,
  now: number,
): { holdings: Holdings; removals: Removal[] } {
  const holdings: Holdings = {};
  for (const [number, places] of reported) {
    const [earlier, since] = before[number] ?? [0, now];
    holdings[number] = [places | (earlier & WAS_VISIBLE), isPlaced(earlier) ? since : now];
  }
  const removals = entriesOf(before).filter(
    ({ number, places }) => isPlaced(places) && !reported.has(number),
  );
  return { holdings, removals };
}

/** A device whose access has ended can give copies up, and claim no others. */
export const onlyKept = (before: Holdings, reported: Reported): Reported =>
  new Map([...reported].filter(([number]) => number in before));
