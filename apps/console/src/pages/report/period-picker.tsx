import { TextInput } from '@mantine/core';
import {
  DEFAULT_REPORT_DAYS,
  quarterOf,
  type ReportPeriod,
  type UsageReportQuery,
} from '#libs/shared/contracts';
import { Picker } from '../../ui/picker.js';
import { useUrlPatch, useUrlState } from '../../ui/url-state.js';

const QUARTERS_OFFERED = 5;
const DAYS = 'days';

export function usePeriodQuery(): UsageReportQuery {
  const [[quarter], [from], [to]] = [useUrlState('quarter'), useUrlState('from'), useUrlState('to')];
  return { quarter: quarter || undefined, from: from || undefined, to: to || undefined };
}

/** `shown` gives the days that a choice of one's own starts from. */
export function PeriodPicker({ shown }: { shown: ReportPeriod | undefined }) {
  const query = usePeriodQuery();
  const patch = useUrlPatch();
  const now = new Date();
  const recent = Array.from({ length: QUARTERS_OFFERED }, (_, back) => quarterOf(now, back));
  const chosen = query.quarter ?? ((query.from ?? query.to) ? DAYS : '');

  function choose(value: string) {
    const days = { from: shown?.from, to: shown?.to ?? now.toISOString().slice(0, 10) };
    patch(value === DAYS ? { quarter: null, ...days } : { quarter: value, from: null, to: null });
  }
  const day = (name: 'from' | 'to', label: string) => (
    <TextInput
      type="date"
      size="xs"
      aria-label={label}
      min="2000-01-01"
      max="2999-12-31"
      defaultValue={query[name]}
      // A year is out of range until its last digit is typed.
      onChange={({ currentTarget: { value, validity } }) =>
        value && validity.valid && patch({ [name]: value })
      }
    />
  );
  return (
    <>
      <Picker
        aria-label="Period"
        any={`Last ${DEFAULT_REPORT_DAYS} days`}
        data={[
          ...new Set([...recent, ...(query.quarter ? [query.quarter] : [])]),
          { value: DAYS, label: 'Other days' },
        ]}
        value={chosen}
        onChange={choose}
      />
      {chosen === DAYS && day('from', 'First day')}
      {chosen === DAYS && day('to', 'Last day')}
    </>
  );
}
