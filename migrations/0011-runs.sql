-- Runs are many and must expire, so they stay outside the log. Intake takes the lock of this row.
CREATE TABLE run_heads (
  org_id uuid PRIMARY KEY,
  -- The number of the last run. Runs commit in this order, so a cursor over it misses none.
  seq bigint NOT NULL DEFAULT 0,
  -- When the last run arrived.
  active_at timestamptz(3) NOT NULL,
  -- Runs that ended up to this time have been taken out of `route_totals`.
  routed_after timestamptz(3) NOT NULL DEFAULT 'epoch'
) WITH (fillfactor = 50);

-- One row for each run, with its memory document. The table has no day partitions: a repeated id must
-- be found whichever day it comes again, and text expires by each org's own setting.
CREATE TABLE runs (
  org_id uuid NOT NULL,
  seq bigint NOT NULL,
  finished_at timestamptz(3) NOT NULL,
  ingested_at timestamptz(3) NOT NULL,
  duration_ms bigint,
  -- Whether it counts in `route_totals`.
  routed boolean NOT NULL,
  -- Its prompt or answer held a secret, so neither was kept.
  held_secret boolean NOT NULL,
  id text COLLATE "C" NOT NULL,
  outcome text COLLATE "C" NOT NULL,
  -- A missing part of the fingerprint is ''.
  family text COLLATE "C" NOT NULL,
  workspace text COLLATE "C" NOT NULL,
  provider text COLLATE "C" NOT NULL,
  model text COLLATE "C" NOT NULL,
  -- Both are null after an erasure.
  agent_id text COLLATE "C",
  person text COLLATE "C",
  -- The document. A run has one while `provenance` is set; without it, all that follows is null.
  provenance text COLLATE "C",
  -- Who may read it while it is private: `agent:<id>` for a key bound to that agent, else `key:<id>`.
  owner text COLLATE "C",
  session_key text COLLATE "C",
  project text COLLATE "C",
  prompt text,
  answer text,
  tools json,
  meta json,
  PRIMARY KEY (org_id, id)
);
CREATE UNIQUE INDEX runs_in_order ON runs (org_id, seq);
CREATE INDEX runs_by_end ON runs (org_id, finished_at);
CREATE INDEX runs_by_agent ON runs (org_id, agent_id, seq) WHERE provenance IS NOT NULL;

-- The sums over each fingerprint's runs that ended after `run_heads.routed_after`. Routing reads these,
-- so its cost does not grow with the runs.
CREATE TABLE route_totals (
  org_id uuid NOT NULL,
  family text COLLATE "C" NOT NULL,
  workspace text COLLATE "C" NOT NULL,
  provider text COLLATE "C" NOT NULL,
  model text COLLATE "C" NOT NULL,
  success bigint NOT NULL,
  partial bigint NOT NULL,
  failure bigint NOT NULL,
  aborted bigint NOT NULL,
  unknown bigint NOT NULL,
  -- How many runs gave a duration, and their sum.
  timed bigint NOT NULL,
  duration_ms bigint NOT NULL,
  last_at timestamptz(3) NOT NULL,
  PRIMARY KEY (org_id, family, workspace, provider, model)
) WITH (fillfactor = 70);

-- Lifetime counts of the runs that used each version. They outlive the runs, so they are primary data.
CREATE TABLE version_outcomes (
  org_id uuid NOT NULL,
  scope text COLLATE "C" NOT NULL,
  key text COLLATE "C" NOT NULL,
  version integer NOT NULL,
  success bigint NOT NULL,
  partial bigint NOT NULL,
  failure bigint NOT NULL,
  aborted bigint NOT NULL,
  unknown bigint NOT NULL,
  last_at timestamptz(3) NOT NULL,
  -- Set by each run, and cleared by the check for regressions.
  unchecked boolean NOT NULL DEFAULT true,
  PRIMARY KEY (org_id, scope, key, version)
) WITH (fillfactor = 70);

CALL isolate_by_org('run_heads');
CALL isolate_by_org('runs');
CALL isolate_by_org('route_totals');
CALL isolate_by_org('version_outcomes');
GRANT SELECT, INSERT, UPDATE ON run_heads, version_outcomes TO skillhive_app;
GRANT SELECT, INSERT, UPDATE, DELETE ON runs, route_totals TO skillhive_app;
CREATE POLICY sweep ON run_heads FOR SELECT TO skillhive_sweeper USING (true);
GRANT SELECT ON run_heads TO skillhive_sweeper;

-- Stores a batch of runs, given column by column, with the sums that the server worked out for it.
-- Those sums hold only if every run is new and each routed one is inside the window. If that is not so,
-- it writes no run and returns what the server needs to send the batch again.
CREATE FUNCTION record_runs(
  org uuid, arrived timestamptz, window_start timestamptz, oldest_routed timestamptz,
  ids text[], ends timestamptz[], durations bigint[], routeds boolean[], secrets boolean[], outcomes text[],
  families text[], workspaces text[], providers text[], models text[], agents text[], persons text[],
  provenances text[], owners text[], sessions text[], projects text[], prompts text[], answers text[],
  tool_lists json[], metas json[], route_sums json, version_sums json
) RETURNS json
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
  head run_heads;
  known text[];
  ignored text := set_config('skillhive.org', org::text, true);
BEGIN
  INSERT INTO run_heads AS h VALUES (org, cardinality(ids), arrived, window_start)
  ON CONFLICT (org_id) DO UPDATE SET seq = h.seq + excluded.seq, active_at = greatest(h.active_at, arrived)
  RETURNING * INTO head;

  -- An id is looked up with the end of the key's range, which no other index can serve.
  known := ARRAY(
    SELECT wanted FROM unnest(ids) AS wanted
    WHERE wanted = (SELECT r.id FROM runs r WHERE r.org_id = org AND r.id >= wanted ORDER BY r.id LIMIT 1));
  IF cardinality(known) > 0 OR oldest_routed <= head.routed_after THEN
    RETURN json_build_object('known', known, 'routedAfter', floor(extract(epoch FROM head.routed_after) * 1000));
  END IF;

  INSERT INTO runs
  SELECT org, head.seq - cardinality(ids) + generate_series(1, cardinality(ids)), unnest(ends), arrived,
    unnest(durations), unnest(routeds), unnest(secrets), unnest(ids), unnest(outcomes), unnest(families),
    unnest(workspaces), unnest(providers), unnest(models), unnest(agents), unnest(persons), unnest(provenances),
    unnest(owners), unnest(sessions), unnest(projects), unnest(prompts), unnest(answers), unnest(tool_lists),
    unnest(metas);

  IF route_sums IS NOT NULL THEN
    INSERT INTO route_totals AS t SELECT * FROM json_populate_recordset(NULL::route_totals, route_sums)
    ON CONFLICT (org_id, family, workspace, provider, model) DO UPDATE SET
      success = t.success + excluded.success, partial = t.partial + excluded.partial,
      failure = t.failure + excluded.failure, aborted = t.aborted + excluded.aborted,
      unknown = t.unknown + excluded.unknown, timed = t.timed + excluded.timed,
      duration_ms = t.duration_ms + excluded.duration_ms, last_at = greatest(t.last_at, excluded.last_at);
  END IF;
  IF version_sums IS NOT NULL THEN
    INSERT INTO version_outcomes AS t SELECT * FROM json_populate_recordset(NULL::version_outcomes, version_sums)
    ON CONFLICT (org_id, scope, key, version) DO UPDATE SET
      success = t.success + excluded.success, partial = t.partial + excluded.partial,
      failure = t.failure + excluded.failure, aborted = t.aborted + excluded.aborted,
      unknown = t.unknown + excluded.unknown, last_at = greatest(t.last_at, excluded.last_at), unchecked = true;
  END IF;
  RETURN NULL;
END $$;
