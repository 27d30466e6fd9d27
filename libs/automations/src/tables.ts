import { CamelCasePlugin, type GeneratedAlways, type Transaction } from 'kysely';
import type { Database } from '#libs/platform';
import type { Firing } from './domain/firing.js';

export interface Plan {
  orgId: string;
  automationId: string;
  createdAt: Date;
  basis: string;
  nextSlot: Date | null;
  lastOutput: string | null;
}

interface Tables {
  automationHeads: { orgId: string; position: number; seq: number };
  automationPlans: Plan;
  automationRuns: Firing & { dueAt: GeneratedAlways<Date | null> };
  pullRunners: { orgId: string; profile: string; seenAt: Date };
}

export type Tx = Transaction<Tables>;

/** A run has many columns, and its rules use them as they are. */
const camelCase = new CamelCasePlugin({ maintainNestedObjectKeys: true });

export const inOrg = <Result>(
  database: Database,
  orgId: string,
  work: (tx: Tx) => Promise<Result>,
): Promise<Result> => database.inOrg(orgId, (tx: Tx) => work(tx.withPlugin(camelCase)));

export const acrossOrgs = <Result>(database: Database, work: (tx: Tx) => Promise<Result>): Promise<Result> =>
  database.acrossOrgs((tx: Tx) => work(tx.withPlugin(camelCase)));

export const runsOf = (tx: Tx, orgId: string) => tx.selectFrom('automationRuns').where('orgId', '=', orgId);
export const activeRunsOf = (tx: Tx, orgId: string) => runsOf(tx, orgId).where('completedAt', 'is', null);
