import type { Transaction } from 'kysely';
import type { Owned } from '#libs/infra/platform';
import type { DeviceAgent } from '#libs/shared/contracts';
import type { Holdings } from './domain/holdings.js';

export type Tables = Owned<
  'device_reports' | 'device_removals',
  { device_reports: { agents: DeviceAgent[]; copies: Holdings } }
>;

export type Tx = Transaction<Tables>;
