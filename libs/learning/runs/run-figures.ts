import { sql, type RawBuilder } from 'kysely';

/**
 * A lateral subquery for a stored run's `outcome`, `tokens` of all four kinds, `duration_ms` and `ingested_at`.
 * It has no row for an id that is not stored.
 */
export const figuresOfRun = (orgId: string, id: RawBuilder<unknown>): RawBuilder<unknown> => sql`(
  SELECT outcome, duration_ms, ingested_at,
    (SELECT sum(value::float8) FROM json_each_text(found.tokens)) AS tokens
  -- An id is looked up as the start of a range, which no other index can serve.
  FROM (SELECT * FROM runs WHERE org_id = ${orgId} AND id >= ${id} ORDER BY id LIMIT 1) AS found
  WHERE found.id = ${id})`;
