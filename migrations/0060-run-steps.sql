-- Both are part of a shared run's document, and null for any other run.
ALTER TABLE runs
  -- The commands that worked, the files that were edited and the skills that were loaded, in order.
  ADD COLUMN steps json,
  -- The prompt that began the task, if the run went on with an earlier one.
  ADD COLUMN task text;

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
  subjects text[] DEFAULT NULL, caller_subjects text[] DEFAULT NULL, skills json DEFAULT NULL,
  step_lists json[] DEFAULT NULL, tasks text[] DEFAULT NULL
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
      unnest(bases), unnest(rated), unnest(reporters), unnest(subjects), unnest(caller_subjects),
      NULL, unnest(step_lists), unnest(tasks);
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
