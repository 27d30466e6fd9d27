-- When a skill expires, in epoch milliseconds. It follows from the entry, so it is written in the
-- transaction that sets it, and a rebuild of the catalog brings it back.
ALTER TABLE catalog ADD COLUMN due_at bigint GENERATED ALWAYS AS ((entry #>> '{labels,expiresAt}')::bigint) STORED;
CREATE INDEX catalog_by_due_time ON catalog (due_at) WHERE due_at IS NOT NULL AND to_position IS NULL;

CREATE POLICY sweep_due ON catalog FOR SELECT TO skillhive_sweeper USING (due_at IS NOT NULL);
GRANT SELECT (due_at) ON catalog TO skillhive_sweeper;
