import {
  DEFAULT_REPORT_DAYS,
  MAX_REPORT_DAYS,
  quarterOf,
  type ReportPeriod,
  type UsageGap,
  type UsageReport,
  type UsageReportQuery,
} from '#libs/shared/contracts';
import { DAY_MS, Refusal } from '#libs/shared/kernel';

/** In epoch milliseconds. `until` is outside it. */
export interface Span {
  from: number;
  until: number;
}

const dayOf = (time: number) => new Date(time).toISOString().slice(0, 10);
const invalid = (message: string) => new Refusal('invalid_request', message);

function startOf(day: string): number {
  const time = Date.parse(day);
  // The parser takes 30 February for a day in March.
  if (Number.isNaN(time) || dayOf(time) !== day)
    throw invalid(`There is no day ${day}. Write it as year-month-day.`);
  return time;
}

function ofQuarter(asked: string, now: Date): ReportPeriod {
  const named = { current: quarterOf(now), last: quarterOf(now, 1) }[asked] ?? asked;
  const [year, number] = [Number(named.slice(0, 4)), Number(named.at(-1))];
  return {
    from: dayOf(Date.UTC(year, number * 3 - 3)),
    to: dayOf(Date.UTC(year, number * 3) - DAY_MS),
    quarter: `${year}-Q${number}`,
  };
}

function ofDays({ from, to }: UsageReportQuery, now: Date): ReportPeriod {
  const last = to ?? dayOf(now.getTime());
  return { from: from ?? dayOf(startOf(last) - (DEFAULT_REPORT_DAYS - 1) * DAY_MS), to: last, quarter: null };
}

export const spanOf = ({ from, to }: ReportPeriod): Span => ({
  from: startOf(from),
  until: startOf(to) + DAY_MS,
});

export function periodOf(query: UsageReportQuery, now: Date): ReportPeriod {
  if (query.quarter && (query.from || query.to))
    throw invalid('A report is for a quarter, or from one day to another. Leave one of the two out.');
  const period = query.quarter ? ofQuarter(query.quarter, now) : ofDays(query, now);
  const { from, until } = spanOf(period);
  if (from > now.getTime())
    throw invalid(
      `The period begins on ${period.from}, and today is ${dayOf(now.getTime())} in UTC. Choose an earlier one.`,
    );
  if (until <= from)
    throw invalid(`The period would end on ${period.to}, before it begins on ${period.from}. Swap the days.`);
  if (until - from > MAX_REPORT_DAYS * DAY_MS)
    throw invalid(`A report covers at most ${MAX_REPORT_DAYS} days. Choose a shorter period.`);
  return period;
}

/** What the records lack of a period. */
export function coverageOf(
  span: Span,
  known: { completeFrom: Date | null; gaps: readonly UsageGap[] },
  now: Date,
): Pick<UsageReport, 'completeFrom' | 'complete' | 'notes'> {
  const start = known.completeFrom?.getTime();
  const notes: string[] = [];
  if (start === undefined) notes.push('No run that used a skill has been recorded yet.');
  else if (start > span.from)
    notes.push(`The records are complete from ${dayOf(start)}. Earlier runs may be missing.`);
  for (const { cause, from, to } of known.gaps)
    if (cause === 'restore' && from && to && Date.parse(from) < span.until && Date.parse(to) > span.from)
      notes.push(`The org was restored from a backup, and has no records from ${from} to ${to}.`);
  // That today is not over goes without saying.
  if (span.until > now.getTime() + DAY_MS) notes.push('The period is not over yet.');
  const complete = notes.length === 0 && span.until <= now.getTime();
  return { completeFrom: known.completeFrom?.toISOString() ?? null, complete, notes };
}
