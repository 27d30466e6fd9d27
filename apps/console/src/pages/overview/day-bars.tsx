import { useState } from 'react';
import { formatNumber } from '../../ui/format.js';
import styles from './day-bars.module.css';
import { axisTop } from './scale.js';

export interface Series {
  name: string;
  colour: string;
  /** One for each day. */
  values: number[];
}

interface Props {
  /** What a screen reader says in place of the picture. */
  summary: string;
  days: string[];
  /** Stacked, the first at the bottom. */
  series: Series[];
}

const dates = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric', timeZone: 'UTC' });
const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });

export const formatDay = (day: string): string => dates.format(new Date(day));

export function Swatch({ colour }: { colour: string }) {
  return <span className={styles.swatch} style={{ background: colour }} />;
}

/** Drawn with CSS, because a chart library would not fit in the first page's budget of script. */
export function DayBars({ summary, days, series }: Props) {
  const [pointed, setPointed] = useState<string | null>(null);
  const columns = days.map((day, index) => ({
    day,
    parts: series.map(({ values, ...part }) => ({ ...part, value: values[index] ?? 0 })),
  }));
  const top = axisTop(
    Math.max(...columns.map(({ parts }) => parts.reduce((sum, { value }) => sum + value, 0))),
  );
  const ticks = [0, days.length >> 1, days.length - 1].flatMap((index) => days[index] ?? []);
  return (
    <div className={styles.chart} role="img" aria-label={summary}>
      <div className={styles.scale}>
        {[top, top / 2, 0].map((value) => (
          <span key={value}>{compact.format(value)}</span>
        ))}
      </div>
      <div className={styles.plot} onMouseLeave={() => setPointed(null)}>
        {columns.map(({ day, parts }, index) => (
          <div key={day} className={styles.day} data-day={day} onMouseEnter={() => setPointed(day)}>
            {parts
              .filter(({ value }) => value > 0)
              .map(({ name, colour, value }) => (
                <i key={name} style={{ height: `${(100 * value) / top}%`, background: colour }} />
              ))}
            {day === pointed && (
              <div
                className={styles.tip}
                role="tooltip"
                data-side={2 * index < days.length ? 'right' : 'left'}
              >
                <strong>{formatDay(day)}</strong>
                {parts.map(({ name, colour, value }) => (
                  <div key={name}>
                    <Swatch colour={colour} /> {name} <b>{formatNumber(value)}</b>
                  </div>
                ))}
              </div>
            )}
          </div>
        ))}
      </div>
      <div className={styles.dates}>
        {ticks.map((day) => (
          <span key={day}>{formatDay(day)}</span>
        ))}
      </div>
    </div>
  );
}
