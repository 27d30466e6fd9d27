-- None of these is part of a run's document. Runs from before have none of them, and cannot be revised.
ALTER TABLE runs
  -- Null while the outcome is unknown.
  ADD COLUMN basis text COLLATE "C",
  -- When a person gave their word. Null for any other basis.
  ADD COLUMN rated_at timestamptz(3),
  -- Who may revise it, in the form of `owner`. This and the next two are null after an erasure.
  ADD COLUMN reporter text COLLATE "C",
  -- Who counts as one, by the run's own labels, and by its request alone.
  ADD COLUMN subject text COLLATE "C",
  ADD COLUMN caller_subject text COLLATE "C";

-- The rated runs that none of these counts rest on the agent's own report.
ALTER TABLE version_outcomes
  ADD COLUMN by_person bigint NOT NULL DEFAULT 0,
  ADD COLUMN by_reply bigint NOT NULL DEFAULT 0,
  ADD COLUMN by_check bigint NOT NULL DEFAULT 0,
  ADD COLUMN by_judge bigint NOT NULL DEFAULT 0;

-- One row for each run and version that it used. It holds no text and no name, and outlives the run.
CREATE TABLE run_skills (
  org_id uuid NOT NULL,
  -- An id may come again once its run has been deleted. This number never does.
  run_seq bigint NOT NULL,
  run_id text COLLATE "C" NOT NULL,
  scope text COLLATE "C" NOT NULL,
  key text COLLATE "C" NOT NULL,
  version integer NOT NULL,
  -- Pseudonyms of the run's columns of these names. Null after an erasure.
  subject text COLLATE "C",
  caller_subject text COLLATE "C",
  -- The ids of the reporter's teams at the time.
  teams text[] NOT NULL,
  started_at timestamptz(3) NOT NULL,
  finished_at timestamptz(3) NOT NULL,
  ingested_at timestamptz(3) NOT NULL,
  outcome text COLLATE "C" NOT NULL,
  basis text COLLATE "C",
  -- The whole run's, of all four kinds.
  tokens bigint,
  duration_ms bigint,
  PRIMARY KEY (org_id, run_seq, scope, key, version)
);
CREATE INDEX run_skills_by_skill ON run_skills (org_id, scope, key, finished_at);
CREATE INDEX run_skills_by_end ON run_skills (org_id, finished_at);

-- Like `runs`, it is added to only after the row of `run_heads` has shown that the org exists.
CALL isolate_by_org('run_skills');
GRANT SELECT, INSERT, UPDATE, DELETE ON run_skills TO skillhive_app;

DROP FUNCTION record_runs;

-- Stores a batch of runs, given column by column, with the sums that the server worked out for their versions.
-- Those hold only if every run is new. Else it writes nothing, and returns the ids that it knows.
-- The runs' loads commit with them, so that neither a repeat nor a crash can part the two.
-- A node of the release before leaves out the arguments that have defaults.
CREATE FUNCTION record_runs(
  org uuid, arrived timestamptz, window_start timestamptz,
  ids text[], ends timestamptz[], durations bigint[], routeds boolean[], secrets boolean[], outcomes text[],
  families text[], workspaces text[], providers text[], models text[], agents text[], persons text[],
  provenances text[], owners text[], sessions text[], projects text[], prompts text[], answers text[],
  tool_lists json[], metas json[], profiles text[], version_sums json,
  token_counts json[] DEFAULT NULL, loads jsonb DEFAULT NULL,
  bases text[] DEFAULT NULL, rated timestamptz[] DEFAULT NULL, reporters text[] DEFAULT NULL,
  subjects text[] DEFAULT NULL, caller_subjects text[] DEFAULT NULL, skills json DEFAULT NULL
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
      unnest(prompts), unnest(answers), unnest(tool_lists), unnest(metas), unnest(profiles), unnest(token_counts),
      unnest(bases), unnest(rated), unnest(reporters), unnest(subjects), unnest(caller_subjects);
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
    INSERT INTO version_outcomes AS t
    SELECT org, scope, key, version, success, partial, failure, aborted, unknown, last_at, true,
      coalesce(by_person, 0), coalesce(by_reply, 0), coalesce(by_check, 0), coalesce(by_judge, 0)
    FROM json_populate_recordset(NULL::version_outcomes, version_sums)
    ON CONFLICT (org_id, scope, key, version) DO UPDATE SET
      success = t.success + excluded.success, partial = t.partial + excluded.partial,
      failure = t.failure + excluded.failure, aborted = t.aborted + excluded.aborted,
      unknown = t.unknown + excluded.unknown, last_at = greatest(t.last_at, excluded.last_at), unchecked = true,
      by_person = t.by_person + excluded.by_person, by_reply = t.by_reply + excluded.by_reply,
      by_check = t.by_check + excluded.by_check, by_judge = t.by_judge + excluded.by_judge;
  END IF;
  IF skills IS NOT NULL THEN
    -- As given, `run_seq` is the run's place in the batch, from 1.
    INSERT INTO run_skills
    SELECT org, head.seq - cardinality(ids) + run_seq, run_id, scope, key, version, subject, caller_subject, teams,
      started_at, finished_at, arrived, outcome, basis, tokens, duration_ms
    FROM json_populate_recordset(NULL::run_skills, skills);
  END IF;
  IF loads IS NOT NULL THEN
    PERFORM record_uses(org, loads);
  END IF;
  RETURN NULL;
END $$;

-- Gives runs the outcomes of weightier evidence, in the order given, and moves each sum that holds them.
-- `weights` lists the bases, weightiest first. Without `asker`, the server asks, and may revise anyone's run.
CREATE FUNCTION revise_runs(
  org uuid, asker text, weights text[], ids text[], outcomes text[], bases text[], rated timestamptz[]
) RETURNS text[]
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
  head run_heads;
  run runs;
  wanted record;
  moves jsonb;
  statuses text[] := '{}';
  ignored text := set_config('skillhive.org', org::text, true);
BEGIN
  -- Intake, summing and expiry take this lock too, so the marks stand still.
  SELECT * INTO head FROM run_heads WHERE org_id = org FOR UPDATE;
  -- In the order in which an erasure locks them.
  PERFORM FROM runs WHERE org_id = org AND seq = ANY (ARRAY(
    SELECT (SELECT r.seq FROM runs r WHERE r.org_id = org AND r.id >= given ORDER BY r.id LIMIT 1) FROM unnest(ids) AS given
  )) ORDER BY seq FOR UPDATE;

  FOR wanted IN SELECT * FROM unnest(ids, outcomes, bases, rated) AS given (id, outcome, basis, rated_at) LOOP
    -- An id is looked up as the start of a range, which no other index can serve.
    SELECT * INTO run FROM runs WHERE org_id = org AND id >= wanted.id ORDER BY id LIMIT 1;
    IF head.org_id IS NULL OR run.id IS DISTINCT FROM wanted.id OR run.reporter <> asker THEN
      statuses := statuses || 'not_found'::text;
      CONTINUE;
    END IF;
    IF run.reporter IS NULL OR wanted.basis IS NULL OR (
      run.basis IS NULL
      OR array_position(weights, wanted.basis) < array_position(weights, run.basis)
      OR wanted.rated_at > run.rated_at
    ) IS NOT TRUE THEN
      statuses := statuses || 'unchanged'::text;
      CONTINUE;
    END IF;

    UPDATE runs SET outcome = wanted.outcome, basis = wanted.basis, rated_at = wanted.rated_at
    WHERE org_id = org AND seq = run.seq;
    IF (wanted.outcome, wanted.basis) IS NOT DISTINCT FROM (run.outcome, run.basis) THEN
      statuses := statuses || 'unchanged'::text;
      CONTINUE;
    END IF;
    statuses := statuses || 'revised'::text;

    -- By how much each counter moves.
    SELECT jsonb_object_agg(name, (name IN (wanted.outcome, wanted.basis))::int - (name IN (run.outcome, coalesce(run.basis, '')))::int)
    INTO moves FROM unnest(weights || '{success,partial,failure,aborted,unknown}'::text[]) AS name;

    WITH used AS (
      UPDATE run_skills SET outcome = wanted.outcome, basis = wanted.basis
      WHERE org_id = org AND run_seq = run.seq RETURNING scope, key, version)
    UPDATE version_outcomes t SET
      success = success + (moves->'success')::int, partial = partial + (moves->'partial')::int,
      failure = failure + (moves->'failure')::int, aborted = aborted + (moves->'aborted')::int,
      unknown = unknown + (moves->'unknown')::int,
      by_person = by_person + (moves->'person')::int, by_reply = by_reply + (moves->'reply')::int,
      by_check = by_check + (moves->'check')::int, by_judge = by_judge + (moves->'judge')::int, unchecked = true
    FROM used WHERE t.org_id = org AND (t.scope, t.key, t.version) = (used.scope, used.key, used.version);

    -- A run that is not summed yet will be, with its new outcome.
    CONTINUE WHEN run.seq > head.summed_seq OR run.outcome = wanted.outcome;
    INSERT INTO daily_outcomes AS t
    SELECT org, (run.finished_at AT TIME ZONE 'UTC')::date, name, (moves->name)::int
    FROM unnest(ARRAY[run.outcome, wanted.outcome]) AS name
    ON CONFLICT (org_id, day, outcome) DO UPDATE SET runs = t.runs + excluded.runs;
    IF run.routed AND run.finished_at > head.routed_after THEN
      UPDATE route_totals SET
        success = success + (moves->'success')::int, partial = partial + (moves->'partial')::int,
        failure = failure + (moves->'failure')::int, aborted = aborted + (moves->'aborted')::int,
        unknown = unknown + (moves->'unknown')::int
      WHERE org_id = org AND (family, workspace, provider, model) = (run.family, run.workspace, run.provider, run.model);
    END IF;
  END LOOP;
  RETURN statuses;
END $$;
