-- A long stream is read a page at a time. `read_stream` stays for nodes of an earlier release.
CREATE FUNCTION read_stream_page(org uuid, wanted text, from_version integer, size integer) RETURNS SETOF events
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off AS $$
BEGIN
  PERFORM set_config('skillhive.org', org::text, true);
  RETURN QUERY SELECT * FROM events
    WHERE org_id = org AND stream = wanted AND stream_version BETWEEN from_version AND from_version + size - 1
    ORDER BY stream_version;
END $$;
