-- Appends a batch of one org's commands in one round trip. It takes the place of `append_events`, which
-- stays for nodes of an earlier release.
--
-- The server numbers, stamps, hashes and signs the batch on top of the head that it last saw, so the
-- signing key never reaches the database. If that head and every expected stream version still stand,
-- this function takes the head's lock, writes everything and returns null. If not it writes nothing,
-- and returns the real head, locked, with the commands that lost a race.
--
-- Postgres sets up each expression anew in each transaction, and for a small batch that is most of the
-- work. So values arrive as typed arguments, and what only some batches have is in `extras`.
-- Plans are pinned to index look-ups: they are cached, and may be made while the tables are empty.
CREATE FUNCTION append_batch(
  org uuid, after_hash text, new_position bigint, new_hash text, new_at timestamptz, new_signature text,
  new_catalog_position bigint, new_keys_position bigint,
  expected json, new_events json, new_entries json, extras jsonb, blob_bytes bytea
) RETURNS jsonb
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
  head heads;
  answered integer[];
  released text[];
  ignored text := set_config('skillhive.org', org::text, true);
BEGIN
  IF extras IS NOT NULL THEN
    IF extras ? 'slug' THEN
      INSERT INTO heads (org_id, slug, hash) VALUES (org, extras->>'slug', after_hash);
    END IF;
    IF extras ? 'replies' THEN
      -- A reply can be stored without moving the head, so this check needs the lock itself.
      PERFORM FROM heads WHERE org_id = org FOR NO KEY UPDATE;
      SELECT array_agg(x.command) INTO answered
      FROM jsonb_to_recordset(extras->'replies') AS x (command integer, key_digest text)
      WHERE (SELECT true FROM replies r WHERE r.org_id = org AND r.key_digest = x.key_digest);
    END IF;
  END IF;

  -- If the head is still the expected one once it is locked, no stream has moved since its check.
  UPDATE heads SET
    position = new_position, hash = new_hash, at = new_at, signature = new_signature,
    catalog_position = coalesce(new_catalog_position, catalog_position),
    keys_position = coalesce(new_keys_position, keys_position)
  WHERE org_id = org AND hash = after_hash AND answered IS NULL AND NOT EXISTS (
    SELECT FROM json_to_recordset(expected) AS x (stream text, version integer)
    WHERE x.version <> coalesce((
      SELECT e.stream_version FROM events e WHERE e.org_id = org AND e.stream = x.stream
      ORDER BY e.stream_version DESC LIMIT 1), 0));
  IF NOT FOUND THEN
    SELECT * INTO STRICT head FROM heads WHERE org_id = org FOR NO KEY UPDATE;
    RETURN jsonb_build_object(
      'position', head.position, 'hash', head.hash, 'signature', head.signature,
      'time', floor(extract(epoch FROM head.at) * 1000),
      'losers', answered || ARRAY(
        SELECT x.command FROM json_to_recordset(expected) AS x (command integer, stream text, version integer)
        WHERE x.version <> coalesce((
          SELECT e.stream_version FROM events e WHERE e.org_id = org AND e.stream = x.stream
          ORDER BY e.stream_version DESC LIMIT 1), 0)));
  END IF;

  WITH logged AS (
    INSERT INTO events
    SELECT org, x.position, x.stream, x.stream_version, x.type, x.schema_version, new_at, x.actor, x.data, x.hash
    FROM json_to_recordset(new_events) AS x (
      position bigint, stream text, stream_version integer, type text, schema_version smallint,
      actor text, data text, hash text)
  )
  -- An item without a start closes its stream's open row, by a conflict on that row's key, which no plan
  -- can turn into a scan.
  INSERT INTO catalog
  SELECT * FROM (
    SELECT org, x.stream, coalesce(x.from_position, (
        SELECT c.from_position FROM catalog c WHERE c.org_id = org AND c.stream = x.stream
        ORDER BY c.from_position DESC LIMIT 1)) AS from_position,
      x.to_position, x.kind, x.alias, x.entry
    FROM json_to_recordset(new_entries) AS x (
      stream text, from_position bigint, to_position bigint, kind text, alias text, entry jsonb)
    OFFSET 0) AS changed
  WHERE from_position IS NOT NULL
  ON CONFLICT (org_id, stream, from_position) DO UPDATE SET to_position = excluded.to_position;

  IF extras IS NULL THEN
    RETURN NULL;
  END IF;
  -- Blobs come and go under the same lock, so a purge cannot take one that an upload is about to hold.
  IF extras ? 'blobs' THEN
    WITH stored AS (
      INSERT INTO blobs
      SELECT org, x.digest, substring(blob_bytes FROM x.start + 1 FOR x.size)
      FROM jsonb_to_recordset(extras->'blobs') AS x (digest text, start integer, size integer)
      ON CONFLICT DO NOTHING
    )
    INSERT INTO blob_holds
    SELECT org, x.holder, x.digest FROM jsonb_to_recordset(extras->'holds') AS x (holder text, digest text)
    ON CONFLICT DO NOTHING;
  END IF;
  IF extras ? 'released' THEN
    WITH dropped AS (
      DELETE FROM blob_holds
      WHERE org_id = org AND holder = ANY (ARRAY(SELECT jsonb_array_elements_text(extras->'released')))
      RETURNING digest)
    SELECT array_agg(digest) INTO released FROM dropped;
    DELETE FROM blobs b WHERE b.org_id = org AND b.digest = ANY (released)
      AND (SELECT true FROM blob_holds h WHERE h.org_id = org AND h.digest = b.digest LIMIT 1) IS NULL;
  END IF;
  IF extras ? 'replies' THEN
    INSERT INTO replies
    SELECT org, x.key_digest, x.request_digest, x.sealed_reply, x.expires_at
    FROM jsonb_to_recordset(extras->'replies') AS x (
      key_digest text, request_digest text, sealed_reply text, expires_at timestamptz);
  END IF;
  RETURN NULL;
END $$;

-- Small batches of several orgs share one round trip and one commit; the answers come in their order.
-- No org may keep the others waiting, so a head that stays locked fails the call, and each goes alone.
CREATE FUNCTION append_batches(batches json) RETURNS SETOF jsonb
LANGUAGE plpgsql SET lock_timeout = '20ms' AS $$
DECLARE
  b record;
BEGIN
  FOR b IN SELECT * FROM json_to_recordset(batches) AS x (
    org uuid, after text, position bigint, hash text, at timestamptz, signature text,
    catalog_position bigint, keys_position bigint,
    expected json, events json, entries json, extras jsonb, blob_bytes text)
  LOOP
    RETURN NEXT append_batch(
      b.org, b.after, b.position, b.hash, b.at, b.signature, b.catalog_position, b.keys_position,
      b.expected, b.events, b.entries, b.extras, decode(b.blob_bytes, 'base64'));
  END LOOP;
END $$;
