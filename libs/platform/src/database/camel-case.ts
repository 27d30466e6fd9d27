import { CamelCasePlugin, type Transaction } from 'kysely';
import type { Database } from './database.js';

const camelCase = new CamelCasePlugin({ maintainNestedObjectKeys: true });

/** The database's two kinds of transaction, for tables whose rows the rules use as they are. */
export function inCamelCase<Tables>() {
  type Work<Result> = (tx: Transaction<Tables>) => Promise<Result>;
  const renaming =
    <Result>(work: Work<Result>): Work<Result> =>
    (tx) =>
      work(tx.withPlugin(camelCase));
  return {
    inOrg: <Result>(database: Database, orgId: string, work: Work<Result>) =>
      database.inOrg(orgId, renaming(work)),
    acrossOrgs: <Result>(database: Database, work: Work<Result>) => database.acrossOrgs(renaming(work)),
  };
}
