const STEPS = [0.01, 0.02, 0.05, 0.1, 0.2, 0.25, 0.5];
const MOST_GAPS = 5;

export interface Axis {
  /** Top first. */
  ticks: number[];
  /** How far below the top a value lies, in percent. It may be outside the plot. */
  y: (value: number) => number;
}

/** The finest axis of round shares that takes in all of `values`. */
export function axisOver(values: number[]): Axis {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  // The margin keeps 0.3 / 0.1 from counting as less than 3.
  const ends = (step: number) => [Math.floor(least / step + 1e-9), Math.ceil(most / step - 1e-9)] as const;
  const step = STEPS.find((each) => ends(each)[1] - ends(each)[0] <= MOST_GAPS) ?? 1;
  const [bottom, top] = ends(step);
  const gaps = Math.max(1, top - bottom);
  return {
    ticks: Array.from({ length: gaps + 1 }, (_, index) => (top - index) * step),
    y: (value) => (100 * (top - value / step)) / gaps,
  };
}

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;

/** Names moments just finely enough to tell them apart within `spanMs`. */
export function clockFor(spanMs: number): Intl.DateTimeFormat {
  const day = { month: 'short', day: 'numeric' } as const;
  const time = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;
  if (spanMs > 4 * DAY_MS) return new Intl.DateTimeFormat('en', day);
  return new Intl.DateTimeFormat(
    'en',
    spanMs > 10 * MINUTE_MS ? { ...day, ...time } : { ...time, second: '2-digit' },
  );
}
