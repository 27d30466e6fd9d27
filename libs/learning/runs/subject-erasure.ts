import { sql } from 'kysely';
import { Database, Extends } from '#libs/infra/platform';
import { ErasureSteps, type Erased, type ErasureSubject } from '#libs/tenancy/erasure';
import type { Caller } from '#libs/tenancy/orgs';
import { pseudonymOf, subjectsNamed } from './domain/subjects.js';
import type { Tx } from './tables.js';

/** Neither table has an index by subject, which would slow intake, so each is walked in stretches of this many runs. */
const RUNS_PER_STRETCH = 5000;

const TABLES = [
  { table: 'runs', number: 'seq', columns: ['subject', 'caller_subject', 'reporter'] },
  { table: 'run_skills', number: 'run_seq', columns: ['subject', 'caller_subject'] },
] as const;

/** Cuts an erased subject off every run, also off those that have no name or are deleted. The runs still count. */
@Extends(ErasureSteps)
export class SubjectErasure {
  constructor(private readonly database: Database) {}

  async erase({ orgId }: Caller, erased: ErasureSubject): Promise<Erased> {
    const subjects = subjectsNamed(erased);
    const names = [...subjects, ...subjects.map((subject) => pseudonymOf(orgId, subject))];
    for (const table of TABLES)
      for (let after: number | undefined = 0; after !== undefined;)
        after = await this.cut(orgId, table, names, after);
    return {};
  }

  /** Gives the end of the next stretch, or undefined past the last. */
  private async cut(orgId: string, of: (typeof TABLES)[number], names: string[], after: number) {
    const [table, number] = [sql.table(of.table), sql.ref(of.number)];
    const isTheirs = (column: string) => sql`${sql.ref(column)} = ANY(${names})`;
    const cuts = of.columns.map(
      (column) =>
        sql`${sql.ref(column)} = CASE WHEN ${isTheirs(column)} THEN NULL ELSE ${sql.ref(column)} END`,
    );
    return this.database.inOrg(orgId, async (tx: Tx) => {
      // A revision locks rows of both tables, and holds this first.
      await tx.selectFrom('run_heads').select('seq').where('org_id', '=', orgId).forUpdate().execute();
      const { rows } = await sql<{ first: number | null }>`
        SELECT min(${number}) AS first FROM ${table} WHERE org_id = ${orgId} AND ${number} > ${after}`.execute(
        tx,
      );
      const first = rows[0]?.first;
      if (!first) return undefined;
      await sql`
        UPDATE ${table} SET ${sql.join(cuts)}
        WHERE org_id = ${orgId} AND ${number} BETWEEN ${first} AND ${first + RUNS_PER_STRETCH}
          AND (${sql.join(of.columns.map(isTheirs), sql` OR `)})`.execute(tx);
      return first + RUNS_PER_STRETCH;
    });
  }
}
