import type { Transaction } from 'kysely';
import type { Owned } from '#libs/infra/platform';
import type { Fit } from './domain/totals.js';

export type Tables = Owned<
  'holdout_runs' | 'holdout_totals',
  { holdout_runs: { fit: Fit }; holdout_totals: { fit: Fit } }
>;

export type Tx = Transaction<Tables>;
