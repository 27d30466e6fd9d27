-- The orgs whose log or runs a worker may not have seen. Sweeps start from here and not from all heads, so
-- they cost what the pending work costs. Workers refill it by themselves: a back-up needs none of it.
CREATE TABLE pending_orgs (
  org_id uuid NOT NULL,
  -- The table of heads that moved. Each has its own row, so that appends and intake share no lock.
  source text COLLATE "C" NOT NULL,
  -- The transaction that moved it last.
  mark xid8 NOT NULL DEFAULT pg_current_xact_id(),
  PRIMARY KEY (org_id, source)
) WITH (fillfactor = 50);

-- A trigger, so that it also sees a restore and the nodes of an earlier release.
CREATE FUNCTION mark_pending() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO pending_orgs VALUES (NEW.org_id, TG_ARGV[0])
  ON CONFLICT (org_id, source) DO UPDATE SET mark = excluded.mark;
  RETURN NULL;
END $$;

CREATE TRIGGER mark_pending AFTER INSERT OR UPDATE OF position ON heads
FOR EACH ROW EXECUTE FUNCTION mark_pending('heads');
CREATE TRIGGER mark_pending AFTER INSERT OR UPDATE OF seq ON run_heads
FOR EACH ROW EXECUTE FUNCTION mark_pending('run_heads');

INSERT INTO pending_orgs SELECT org_id, 'heads' FROM heads;

CALL isolate_by_org('pending_orgs');
GRANT SELECT, INSERT, UPDATE, DELETE ON pending_orgs TO skillhive_app;
CREATE POLICY sweep ON pending_orgs FOR SELECT TO skillhive_sweeper USING (true);
GRANT SELECT ON pending_orgs TO skillhive_sweeper;

-- Takes off the marks that a worker has found nothing behind. One that has changed since, or is changing, stays.
-- It waits for no lock and for no disk: a mark that comes back after a crash is only looked at again.
CREATE FUNCTION settle_orgs(orgs uuid[], marks xid8[]) RETURNS void
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off AS $$
BEGIN
  PERFORM set_config('synchronous_commit', 'off', true);
  FOR i IN 1 .. cardinality(orgs) LOOP
    PERFORM set_config('skillhive.org', orgs[i]::text, true);
    DELETE FROM pending_orgs WHERE org_id = orgs[i] AND source = ANY (ARRAY(
      SELECT source FROM pending_orgs WHERE org_id = orgs[i] AND mark = marks[i] FOR UPDATE SKIP LOCKED));
  END LOOP;
END $$;

-- Marks orgs that are behind though no head has moved. It uses a row of its own, which no append waits for.
CREATE FUNCTION unsettle_orgs(orgs uuid[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  FOR i IN 1 .. cardinality(orgs) LOOP
    PERFORM set_config('skillhive.org', orgs[i]::text, true);
    INSERT INTO pending_orgs VALUES (orgs[i], 'patrol')
    ON CONFLICT (org_id, source) DO UPDATE SET mark = excluded.mark;
  END LOOP;
END $$;

-- What falls due by the clock, or by a request, is found through an index.
CREATE INDEX reactions_due ON reactions (reactor, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX checkpoints_unusual ON checkpoints (org_id) WHERE NOT live OR parked_position IS NOT NULL;
CREATE INDEX run_heads_due ON run_heads (next_end) WHERE next_end IS NOT NULL;
CREATE INDEX memory_heads_due ON memory_heads (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX sessions_by_expiry ON sessions (expires_at);
