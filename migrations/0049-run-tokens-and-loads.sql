-- Counts, and so no part of a run's document.
ALTER TABLE runs ADD COLUMN tokens json;

DROP FUNCTION record_runs;

-- Stores a batch of runs, given column by column, with the sums that the server worked out for their versions.
-- Those hold only if every run is new. Else it writes nothing, and returns the ids that it knows.
-- The runs' loads commit with them, so that neither a repeat nor a crash can part the two.
-- A node of the release before leaves out the last two arguments.
CREATE FUNCTION record_runs(
  org uuid, arrived timestamptz, window_start timestamptz,
  ids text[], ends timestamptz[], durations bigint[], routeds boolean[], secrets boolean[], outcomes text[],
  families text[], workspaces text[], providers text[], models text[], agents text[], persons text[],
  provenances text[], owners text[], sessions text[], projects text[], prompts text[], answers text[],
  tool_lists json[], metas json[], profiles text[], version_sums json,
  token_counts json[] DEFAULT NULL, loads jsonb DEFAULT NULL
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
      unnest(prompts), unnest(answers), unnest(tool_lists), unnest(metas), unnest(profiles), unnest(token_counts);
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
  IF loads IS NOT NULL THEN
    PERFORM record_uses(org, loads);
  END IF;
  RETURN NULL;
END $$;
