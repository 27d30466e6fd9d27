-- Orgs whose head is gone and whose other rows are going. The row here goes last.
CREATE TABLE org_removals (
  org_id uuid PRIMARY KEY,
  started_at timestamptz(3) NOT NULL
);

CALL isolate_by_org('org_removals');
CREATE POLICY sweep ON org_removals FOR SELECT TO skillhive_sweeper USING (true);
GRANT SELECT ON org_removals TO skillhive_app, skillhive_sweeper;

CREATE FUNCTION lock_of_org(org uuid) RETURNS bigint LANGUAGE sql IMMUTABLE AS $$
  SELECT uuid_hash_extended(org, 0)
$$;

-- Names the org of a transaction. While that org is being replaced this fails at once: transactions that waited
-- for its rows would use up the connections that other orgs need.
CREATE FUNCTION enter_org(org uuid) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  ignored text := set_config('skillhive.org', org::text, true);
BEGIN
  IF NOT pg_try_advisory_xact_lock_shared(lock_of_org(org)) THEN
    RAISE 'The org is being replaced or deleted.' USING ERRCODE = 'SH503';
  END IF;
END $$;

-- Waits for the org's transactions to end, and keeps new ones out until this one has.
CREATE FUNCTION take_org(org uuid) RETURNS void LANGUAGE plpgsql SET lock_timeout = '10s' AS $$
BEGIN
  PERFORM set_config('skillhive.org', org::text, true);
  PERFORM pg_advisory_xact_lock(lock_of_org(org));
  PERFORM FROM heads WHERE org_id = org FOR UPDATE;
EXCEPTION WHEN lock_not_available THEN
  RAISE 'The org is busy.' USING ERRCODE = 'SH503';
END $$;

-- Work that began before a deletion must not bring rows back. Foreign keys would do the same, but lock the
-- head for each row.
CREATE FUNCTION demand_org() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off AS $$
DECLARE
  org uuid := current_org();
BEGIN
  IF org <> '00000000-0000-0000-0000-000000000000' THEN
    PERFORM enter_org(org);
    IF NOT EXISTS (SELECT FROM heads WHERE org_id = org) THEN
      RAISE 'The org has been deleted.' USING ERRCODE = 'SH404';
    END IF;
  END IF;
  RETURN NULL;
END $$;

-- For each table of org data that is written without the lock of the org's head.
CREATE PROCEDURE tie_to_org(target regclass) LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format('CREATE TRIGGER demand_org BEFORE INSERT ON %s EXECUTE FUNCTION demand_org()', target);
END $$;

CREATE FUNCTION org_tables() RETURNS SETOF name LANGUAGE sql STABLE AS $$
  SELECT c.relname FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid AND a.attname = 'org_id'
  WHERE c.relnamespace = 'public'::regnamespace AND c.relkind IN ('r', 'p') AND NOT c.relispartition
    AND c.relname <> 'org_removals'
$$;

DO $$
DECLARE
  target name;
BEGIN
  FOR target IN SELECT * FROM org_tables() AS t
    WHERE t NOT IN ('heads', 'events', 'catalog', 'blobs', 'blob_holds', 'replies')
      -- Only `record_runs` adds to these, after the row of `run_heads` has passed the check.
      AND t NOT IN ('runs', 'version_outcomes')
  LOOP
    CALL tie_to_org(target::regclass);
  END LOOP;
END $$;

-- The server's role cannot delete events. These two run as the owner, and remove an org whole or not at all.

-- Without its head an org is gone for every node, and its slug is free.
CREATE FUNCTION close_org(org uuid, closed_at timestamptz) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
BEGIN
  PERFORM take_org(org);
  DELETE FROM heads WHERE org_id = org;
  INSERT INTO org_removals VALUES (org, closed_at) ON CONFLICT DO NOTHING;
END $$;

-- Deletes about `most` rows of a closed org, and tells whether any may be left.
CREATE FUNCTION purge_org(org uuid, most integer) RETURNS boolean
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp
SET enable_seqscan = off SET enable_bitmapscan = off SET enable_indexscan = on SET jit = off AS $$
DECLARE
  target name;
  doomed tid[];
  deleted integer := 0;
BEGIN
  PERFORM enter_org(org);
  PERFORM FROM org_removals WHERE org_id = org FOR UPDATE;
  IF NOT FOUND OR EXISTS (SELECT FROM heads WHERE org_id = org) THEN
    RETURN false;
  END IF;
  -- The large tables come last, so that the sweeps soon stop finding work for the org.
  FOR target IN SELECT * FROM org_tables() AS t
    ORDER BY t IN ('activity', 'blob_holds', 'blobs', 'events', 'memory_index', 'runs', 'uses'), t
  LOOP
    EXECUTE format('SELECT ARRAY(SELECT ctid FROM %I WHERE org_id = $1 LIMIT $2)', target)
      INTO doomed USING org, most - deleted;
    CONTINUE WHEN cardinality(doomed) = 0;
    -- By an index, each step would read all of the org's rows.
    SET LOCAL enable_indexscan = off;
    EXECUTE format('DELETE FROM %I WHERE ctid = ANY ($2) AND org_id = $1', target) USING org, doomed;
    SET LOCAL enable_indexscan = on;
    deleted := deleted + cardinality(doomed);
    EXIT WHEN deleted >= most;
  END LOOP;
  IF deleted = 0 THEN
    DELETE FROM org_removals WHERE org_id = org;
  END IF;
  RETURN deleted > 0;
END $$;

REVOKE ALL ON FUNCTION close_org, purge_org FROM PUBLIC;
GRANT EXECUTE ON FUNCTION close_org, purge_org TO skillhive_app;

-- A repeated request for an org arrives at the same id, and must not inherit rows that are being purged.
CREATE FUNCTION demand_purged() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
BEGIN
  IF EXISTS (SELECT FROM org_removals WHERE org_id = NEW.org_id) THEN
    RAISE 'The org is being deleted.' USING ERRCODE = 'SH503';
  END IF;
  RETURN NEW;
END $$;

CREATE TRIGGER demand_purged BEFORE INSERT ON heads FOR EACH ROW EXECUTE FUNCTION demand_purged();

-- A back-up or a restore keeps `uses` open for long. Attaching a partition does not wait for that, where making
-- it in place would, with every org's uses queued behind it. Dropping one gives up, and is tried again.
CREATE OR REPLACE FUNCTION add_uses_partition(wanted date) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
  name text := 'uses_' || to_char(wanted, 'YYYYMMDD');
BEGIN
  PERFORM pg_advisory_xact_lock(hashtext('skillhive uses'));
  IF NOT EXISTS (SELECT FROM pg_class WHERE relname = name AND relnamespace = 'public'::regnamespace) THEN
    EXECUTE format('CREATE TABLE %I (LIKE uses INCLUDING ALL)', name);
    CALL isolate_by_org(name::regclass);
    EXECUTE format('ALTER TABLE uses ATTACH PARTITION %I FOR VALUES FROM (%L) TO (%L)', name, wanted, wanted + 1);
  END IF;
END $$;

ALTER FUNCTION drop_uses_partitions SET lock_timeout = '1s';

-- Credentials that a restore has brought along, sealed under this installation's key. The row commits with the
-- org, and goes once the org's log has taken them over.
CREATE TABLE arriving_credentials (
  org_id uuid PRIMARY KEY,
  sealed text NOT NULL,
  arrived_at timestamptz(3) NOT NULL
);

CALL isolate_by_org('arriving_credentials');
CALL tie_to_org('arriving_credentials');
GRANT SELECT, INSERT, DELETE ON arriving_credentials TO skillhive_app;
CREATE POLICY sweep ON arriving_credentials FOR SELECT TO skillhive_sweeper USING (true);
GRANT SELECT (org_id, arrived_at) ON arriving_credentials TO skillhive_sweeper;
