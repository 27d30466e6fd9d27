-- Loads and downloads are many and must expire, so they stay outside the log, in a partition for each day.
CREATE TABLE uses (
  org_id uuid NOT NULL,
  day date NOT NULL,
  id uuid NOT NULL,
  kind text NOT NULL CHECK (kind IN ('load', 'download')),
  channel text NOT NULL,
  scope text COLLATE "C" NOT NULL,
  key text COLLATE "C" NOT NULL,
  version integer NOT NULL,
  digest text NOT NULL,
  agent_id text COLLATE "C" NOT NULL,
  actor text NOT NULL,
  -- Repeats within one batch share a row.
  count integer NOT NULL,
  first_at timestamptz(3) NOT NULL,
  last_at timestamptz(3) NOT NULL,
  PRIMARY KEY (org_id, day, id)
) PARTITION BY RANGE (day);

-- Lifetime counts. They outlive the rows above, so they are primary data and cannot be rebuilt.
CREATE TABLE use_totals (
  org_id uuid NOT NULL,
  scope text COLLATE "C" NOT NULL,
  key text COLLATE "C" NOT NULL,
  version integer NOT NULL,
  agent_id text COLLATE "C" NOT NULL,
  kind text COLLATE "C" NOT NULL,
  digest text COLLATE "C" NOT NULL,
  channels text[] NOT NULL,
  count bigint NOT NULL,
  first_at timestamptz(3) NOT NULL,
  last_at timestamptz(3) NOT NULL,
  PRIMARY KEY (org_id, scope, key, version, agent_id, kind)
) WITH (fillfactor = 80);
CREATE INDEX use_totals_by_digest ON use_totals (org_id, digest);

CALL isolate_by_org('uses');
CALL isolate_by_org('use_totals');
GRANT SELECT, INSERT ON uses TO skillhive_app;
GRANT SELECT, INSERT, UPDATE ON use_totals TO skillhive_app;

-- The server's role cannot make tables, so this runs as the owner. A partition that is named directly
-- escapes its parent's policy; it gets no grant, and a policy of its own besides.
CREATE FUNCTION add_uses_partition(wanted date) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
  name text := 'uses_' || to_char(wanted, 'YYYYMMDD');
BEGIN
  PERFORM pg_advisory_xact_lock(hashtext('skillhive uses'));
  IF NOT EXISTS (SELECT FROM pg_class WHERE relname = name AND relnamespace = 'public'::regnamespace) THEN
    EXECUTE format('CREATE TABLE %I PARTITION OF uses FOR VALUES FROM (%L) TO (%L)', name, wanted, wanted + 1);
    CALL isolate_by_org(name::regclass);
  END IF;
END $$;

CREATE FUNCTION drop_uses_partitions(before date) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
DECLARE
  old regclass;
BEGIN
  PERFORM pg_advisory_xact_lock(hashtext('skillhive uses'));
  FOR old IN
    SELECT c.oid FROM pg_inherits i JOIN pg_class c ON c.oid = i.inhrelid
    WHERE i.inhparent = 'uses'::regclass AND c.relname < 'uses_' || to_char(before, 'YYYYMMDD')
  LOOP
    EXECUTE format('DROP TABLE %s', old);
  END LOOP;
END $$;

REVOKE ALL ON FUNCTION add_uses_partition, drop_uses_partitions FROM PUBLIC;
GRANT EXECUTE ON FUNCTION add_uses_partition, drop_uses_partitions TO skillhive_app;

-- A batch that is sent again counts once, as only rows that are new reach the totals.
CREATE FUNCTION record_uses(org uuid, batch jsonb) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  PERFORM set_config('skillhive.org', org::text, true);
  WITH fresh AS (
    INSERT INTO uses SELECT * FROM jsonb_populate_recordset(NULL::uses, batch) ON CONFLICT DO NOTHING RETURNING *
  )
  INSERT INTO use_totals AS total
  SELECT org, scope, key, version, agent_id, kind, min(digest), array_agg(DISTINCT channel), sum(count), min(first_at), max(last_at)
  FROM fresh
  GROUP BY scope, key, version, agent_id, kind
  -- One order on every node, so that two batches cannot deadlock.
  ORDER BY scope, key, version, agent_id, kind
  ON CONFLICT (org_id, scope, key, version, agent_id, kind) DO UPDATE SET
    channels = ARRAY(SELECT DISTINCT unnest(total.channels || excluded.channels) ORDER BY 1),
    count = total.count + excluded.count,
    first_at = least(total.first_at, excluded.first_at),
    last_at = greatest(total.last_at, excluded.last_at);
END $$;
