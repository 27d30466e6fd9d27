-- Appends a batch of one org's commands in one round trip.
--
-- The server numbers, stamps, hashes and signs the batch on top of the head that it last saw, so the
-- signing key never reaches the database. If that head and every expected stream version still stand,
-- this function takes the head's lock, writes everything and returns null. If not it writes nothing,
-- and returns the real head, locked, with the commands that lost a race.
--
-- Plans are pinned to index look-ups: they are cached, and may be made while the tables are empty.
CREATE FUNCTION append_events(org uuid, batch jsonb, blob_bytes bytea) RETURNS jsonb
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
  head heads;
  losers integer[];
  released text[];
  ignored text := set_config('skillhive.org', org::text, true);
BEGIN
  IF batch ? 'slug' THEN
    INSERT INTO heads (org_id, slug, hash) VALUES (org, batch->>'slug', batch->>'after');
  END IF;

  losers := ARRAY(
    SELECT x.command FROM jsonb_to_recordset(batch->'expected') AS x (command integer, stream text, version integer)
    WHERE x.version <> coalesce((
      SELECT e.stream_version FROM events e WHERE e.org_id = org AND e.stream = x.stream
      ORDER BY e.stream_version DESC LIMIT 1), 0));
  IF batch ? 'replies' THEN
    -- A reply can be stored without moving the head, so this check needs the lock itself.
    PERFORM FROM heads WHERE org_id = org FOR NO KEY UPDATE;
    losers := losers || ARRAY(
      SELECT x.command FROM jsonb_to_recordset(batch->'replies') AS x (command integer, key_digest text)
      WHERE (SELECT true FROM replies r WHERE r.org_id = org AND r.key_digest = x.key_digest));
  END IF;

  -- If the head is still the expected one, no stream has moved since the check above.
  UPDATE heads SET
    position = (batch->>'position')::bigint,
    hash = batch->>'hash',
    at = (batch->>'at')::timestamptz,
    signature = batch->>'signature',
    catalog_position = coalesce((batch->>'catalog_position')::bigint, catalog_position),
    keys_position = coalesce((batch->>'keys_position')::bigint, keys_position)
  WHERE org_id = org AND hash = batch->>'after' AND cardinality(losers) = 0;
  IF NOT FOUND THEN
    SELECT * INTO STRICT head FROM heads WHERE org_id = org FOR NO KEY UPDATE;
    RETURN jsonb_build_object(
      'losers', losers, 'position', head.position, 'hash', head.hash, 'signature', head.signature,
      'time', floor(extract(epoch FROM head.at) * 1000));
  END IF;

  WITH logged AS (
    INSERT INTO events
    SELECT org, x.position, x.stream, x.stream_version, x.type, x.schema_version,
      (batch->>'at')::timestamptz, x.actor, x.data, x.hash
    FROM jsonb_to_recordset(batch->'events') AS x (
      position bigint, stream text, stream_version integer, type text, schema_version smallint,
      actor text, data text, hash text)
  )
  INSERT INTO catalog
  SELECT org, x.stream, x.from_position, x.to_position, x.kind, x.alias, x.entry
  FROM jsonb_to_recordset(batch->'catalog') AS x (
    stream text, from_position bigint, to_position bigint, kind text, alias text, entry jsonb)
  UNION ALL
  -- Each stream's open row is closed by a conflict on its key, which no plan can turn into a scan.
  SELECT org, x.key, latest.from_position, x.value::bigint, '', NULL, NULL
  FROM jsonb_each_text(batch->'closed') AS x, LATERAL (
    SELECT c.from_position FROM catalog c WHERE c.org_id = org AND c.stream = x.key
    ORDER BY c.from_position DESC LIMIT 1) AS latest
  ON CONFLICT (org_id, stream, from_position) DO UPDATE SET to_position = excluded.to_position;

  -- Blobs come and go under the same lock, so a purge cannot take one that an upload is about to hold.
  IF batch ? 'blobs' THEN
    INSERT INTO blobs
    SELECT org, x.digest, substring(blob_bytes FROM x.start + 1 FOR x.size)
    FROM jsonb_to_recordset(batch->'blobs') AS x (digest text, start integer, size integer)
    ON CONFLICT DO NOTHING;
    INSERT INTO blob_holds
    SELECT org, x.holder, x.digest FROM jsonb_to_recordset(batch->'holds') AS x (holder text, digest text)
    ON CONFLICT DO NOTHING;
  END IF;
  IF batch ? 'released' THEN
    WITH dropped AS (
      DELETE FROM blob_holds
      WHERE org_id = org AND holder = ANY (ARRAY(SELECT jsonb_array_elements_text(batch->'released')))
      RETURNING digest)
    SELECT array_agg(digest) INTO released FROM dropped;
    DELETE FROM blobs b WHERE b.org_id = org AND b.digest = ANY (released)
      AND (SELECT true FROM blob_holds h WHERE h.org_id = org AND h.digest = b.digest LIMIT 1) IS NULL;
  END IF;
  IF batch ? 'replies' THEN
    INSERT INTO replies
    SELECT org, x.key_digest, x.request_digest, x.sealed_reply, x.expires_at
    FROM jsonb_to_recordset(batch->'replies') AS x (
      key_digest text, request_digest text, sealed_reply text, expires_at timestamptz);
  END IF;
  RETURN NULL;
END $$;

-- The frequent reads name their org and read in one round trip, where a transaction would take four.

-- Also gives the hash at the position that the caller saw last, which shows whether this is the same log.
CREATE FUNCTION read_heads(orgs uuid[], seen bigint[]) RETURNS TABLE (head heads, seen_hash text)
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
BEGIN
  FOR i IN 1 .. cardinality(orgs) LOOP
    PERFORM set_config('skillhive.org', orgs[i]::text, true);
    RETURN QUERY
      SELECT h, CASE WHEN h.position = seen[i] THEN h.hash
        ELSE (SELECT e.hash FROM events e WHERE e.org_id = orgs[i] AND e.position = seen[i]) END
      FROM heads h WHERE h.org_id = orgs[i];
  END LOOP;
END $$;

CREATE FUNCTION read_stream(org uuid, wanted text, from_version integer) RETURNS SETOF events
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
BEGIN
  PERFORM set_config('skillhive.org', org::text, true);
  RETURN QUERY SELECT * FROM events
    WHERE org_id = org AND stream = wanted AND stream_version >= from_version ORDER BY stream_version;
END $$;

-- Base64 is a third shorter than the hex in which bytea would travel.
CREATE FUNCTION read_blobs(org uuid, digests text[]) RETURNS TABLE (digest text, base64 text)
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
BEGIN
  PERFORM set_config('skillhive.org', org::text, true);
  RETURN QUERY SELECT wanted, (SELECT encode(b.bytes, 'base64') FROM blobs b WHERE b.org_id = org AND b.digest = wanted)
    FROM unnest(digests) AS wanted;
END $$;
