import type { Transaction } from 'kysely';
import type { Owned } from '#libs/infra/platform';
import type { Revision } from './domain/events.js';

export type Tables = Owned<
  'audit_records' | 'review_queue' | 'skill_vectors',
  { review_queue: { revision: Revision } }
>;

export type Tx = Transaction<Tables>;
