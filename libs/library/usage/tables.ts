import type { Transaction } from 'kysely';
import type { Owned } from '#libs/infra/platform';
import type { GapCause } from '#libs/shared/contracts';

export type Tables = Owned<
  | 'uses'
  | 'use_totals'
  | 'use_sets'
  | 'use_set_versions'
  | 'use_set_totals'
  | 'use_gaps'
  | 'use_recorders'
  | 'daily_loads'
  | 'daily_skill_loads'
  | 'erased_agents'
  | 'write_errors',
  { use_gaps: { cause: GapCause } }
>;

export type Tx = Transaction<Tables>;
