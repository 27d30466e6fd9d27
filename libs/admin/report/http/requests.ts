import { DEFAULT_REPORT_DAYS } from '#libs/shared/contracts';
import { Name, optional } from '#libs/infra/platform';

const QUARTER = {
  pattern: /^(2\d{3}-?[Qq][1-4]|last|current)$/,
  expects: 'a quarter such as 2026-Q4, or "last" or "current"',
};
const DAY = { pattern: /^2\d{3}-\d\d-\d\d$/, expects: 'a day such as 2026-10-01' };

export class UsageReportQuery {
  @Name('A calendar quarter (UTC), such as `2026-Q4`, or `last` or `current`.', QUARTER, optional)
  quarter?: string;

  @Name(`The first day (UTC). Default: that which makes ${DEFAULT_REPORT_DAYS} days.`, DAY, optional)
  from?: string;

  @Name('The last day (UTC), which counts too. Default: today.', DAY, optional)
  to?: string;
}
