-- A skill's entry also falls due when its holdout's time runs out. Before Postgres 17, a generated column's
-- expression cannot be changed in place.
DROP POLICY sweep_due ON catalog;
ALTER TABLE catalog
  DROP COLUMN due_at,
  ADD COLUMN due_at bigint GENERATED ALWAYS AS (
    LEAST((entry #>> '{labels,expiresAt}')::bigint, (entry ->> 'holdoutEnds')::bigint)
  ) STORED;
CREATE INDEX catalog_by_due_time ON catalog (due_at) WHERE due_at IS NOT NULL AND to_position IS NULL;

CREATE POLICY sweep_due ON catalog FOR SELECT TO skillhive_sweeper USING (due_at IS NOT NULL);
GRANT SELECT (due_at) ON catalog TO skillhive_sweeper;
