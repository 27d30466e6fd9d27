-- A part of a compressed value can be had only by decompressing all that comes before it, so reading a large file
-- in chunks would take time with the square of its size. Blobs that are stored already stay as they are.
ALTER TABLE blobs ALTER COLUMN bytes SET STORAGE EXTERNAL;

CREATE FUNCTION read_blob_chunk(org uuid, wanted text, start integer, size integer) RETURNS TABLE (base64 text)
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
BEGIN
  PERFORM set_config('skillhive.org', org::text, true);
  RETURN QUERY SELECT encode(substring(b.bytes FROM start + 1 FOR size), 'base64')
    FROM blobs b WHERE b.org_id = org AND b.digest = wanted;
END $$;
