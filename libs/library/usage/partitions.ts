// Single uses lie in a partition for each day (UTC). The totals outlive them.
import { DAY_MS } from '#libs/shared/kernel';
import type { Database } from '#libs/infra/platform';

const KEPT_FOR_DAYS = 90;
const ADD = { name: 'add_uses_partitions', text: 'SELECT add_uses_partition(unnest($1::date[]))' };

export const oldestKeptDay = (now: Date): string =>
  new Date(now.getTime() - KEPT_FOR_DAYS * DAY_MS).toISOString().slice(0, 10);

export async function addUsePartitions(database: Database, days: string[]): Promise<void> {
  await database.callAcrossOrgs(ADD, [days]);
}
