-- A page of each of several streams, for the commands of a batch. `item` counts the wanted pages from 1.
CREATE FUNCTION read_stream_pages(org uuid, wanted text[], from_versions integer[], size integer)
RETURNS TABLE (item bigint, event events)
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
BEGIN
  PERFORM set_config('skillhive.org', org::text, true);
  RETURN QUERY SELECT x.n, page.e
    FROM unnest(wanted, from_versions) WITH ORDINALITY AS x (name, first, n),
      LATERAL (
        SELECT e, e.stream_version FROM events e
        WHERE e.org_id = org AND e.stream = x.name AND e.stream_version BETWEEN x.first AND x.first + size - 1
        OFFSET 0) AS page
    ORDER BY x.n, page.stream_version;
END $$;
