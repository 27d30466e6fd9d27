-- Runs are many and must expire, so they stay outside the log. Intake takes the lock of this row.
CREATE TABLE run_heads (
  org_id uuid PRIMARY KEY,
  -- The number of the last run. Runs commit in this order, so a cursor over it misses none.
  seq bigint NOT NULL DEFAULT 0,
  -- When the last run arrived.
  active_at timestamptz(3) NOT NULL,
  -- Runs up to this number have been added to `route_totals`.
  summed_seq bigint NOT NULL DEFAULT 0,
  -- Runs that ended up to this time have been taken out of `route_totals`.
  routed_after timestamptz(3) NOT NULL DEFAULT 'epoch',
  -- The sweep has work once the start of the routing window passes this. Null without runs.
  next_end timestamptz(3)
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

-- The sums over each fingerprint's runs, within the two marks on `run_heads`. Routing reads these and the
-- few runs beyond the marks, so its cost does not grow with the runs.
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

-- Adds the runs after `summed_seq` to the totals. The caller has set the org and locked its head.
CREATE FUNCTION sum_new_runs(org uuid) RETURNS void
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
  head run_heads;
BEGIN
  SELECT * INTO head FROM run_heads WHERE org_id = org;
  INSERT INTO route_totals AS t
  SELECT org, family, workspace, provider, model,
    count(*) FILTER (WHERE outcome = 'success'), count(*) FILTER (WHERE outcome = 'partial'),
    count(*) FILTER (WHERE outcome = 'failure'), count(*) FILTER (WHERE outcome = 'aborted'),
    count(*) FILTER (WHERE outcome = 'unknown'), count(duration_ms), coalesce(sum(duration_ms), 0), max(finished_at)
  -- The order keeps the plan on the index of `seq`, whatever the statistics say.
  FROM (SELECT * FROM runs WHERE org_id = org AND seq > head.summed_seq ORDER BY seq LIMIT head.seq - head.summed_seq) r
  WHERE routed
  GROUP BY family, workspace, provider, model
  ON CONFLICT (org_id, family, workspace, provider, model) DO UPDATE SET
    success = t.success + excluded.success, partial = t.partial + excluded.partial,
    failure = t.failure + excluded.failure, aborted = t.aborted + excluded.aborted,
    unknown = t.unknown + excluded.unknown, timed = t.timed + excluded.timed,
    duration_ms = t.duration_ms + excluded.duration_ms, last_at = greatest(t.last_at, excluded.last_at);
  UPDATE run_heads SET summed_seq = seq WHERE org_id = org;
END $$;

-- Stores a batch of runs, given column by column, with the sums that the server worked out for their versions.
-- Those hold only if every run is new. Else it writes nothing, and returns the ids that it knows.
CREATE FUNCTION record_runs(
  org uuid, arrived timestamptz, window_start timestamptz,
  ids text[], ends timestamptz[], durations bigint[], routeds boolean[], secrets boolean[], outcomes text[],
  families text[], workspaces text[], providers text[], models text[], agents text[], persons text[],
  provenances text[], owners text[], sessions text[], projects text[], prompts text[], answers text[],
  tool_lists json[], metas json[], version_sums json
) RETURNS text[]
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
  head run_heads;
  ignored text := set_config('skillhive.org', org::text, true);
BEGIN
  BEGIN
    INSERT INTO run_heads AS h (org_id, seq, active_at, routed_after, next_end)
    VALUES (org, cardinality(ids), arrived, window_start, (SELECT min(e) FROM unnest(ends) AS e))
    ON CONFLICT (org_id) DO UPDATE SET seq = h.seq + excluded.seq, active_at = greatest(h.active_at, arrived),
      next_end = least(h.next_end, excluded.next_end)
    RETURNING * INTO head;

    INSERT INTO runs
    SELECT org, head.seq - cardinality(ids) + generate_series(1, cardinality(ids)), unnest(ends), arrived,
      unnest(durations),
      -- AND takes no sets.
      (unnest(routeds)::int & (unnest(ends) > greatest(window_start, head.routed_after))::int)::boolean,
      unnest(secrets), unnest(ids), unnest(outcomes), unnest(families), unnest(workspaces), unnest(providers), unnest(models),
      unnest(agents), unnest(persons), unnest(provenances), unnest(owners), unnest(sessions), unnest(projects),
      unnest(prompts), unnest(answers), unnest(tool_lists), unnest(metas);
  EXCEPTION WHEN unique_violation THEN
    -- An id is looked up as the start of a range, which no other index can serve.
    RETURN ARRAY(
      SELECT wanted FROM unnest(ids) AS wanted
      WHERE wanted = (SELECT r.id FROM runs r WHERE r.org_id = org AND r.id >= wanted ORDER BY r.id LIMIT 1));
  END;

  -- Summing many runs at once touches each total once.
  IF head.seq - head.summed_seq >= 500 THEN
    PERFORM sum_new_runs(org);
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
