-- The git commits that were served, so that any node can send a fetch only what it lacks. They hold only hashes.
CREATE TABLE git_commits (
  org_id uuid NOT NULL,
  id text COLLATE "C" NOT NULL,
  -- The pages of its index, in order.
  pages text[] COLLATE "C" NOT NULL,
  -- Hashes of the audiences and members that it was served to. It is unknown to all others.
  readers text[] COLLATE "C" NOT NULL,
  -- The size of its list of pages, and of the pages that came with it.
  added_bytes integer NOT NULL,
  served_at timestamptz(3) NOT NULL,
  PRIMARY KEY (org_id, id)
);

-- Commits that differ in a few skills share all but a few pages.
CREATE TABLE git_pages (
  org_id uuid NOT NULL,
  digest text COLLATE "C" NOT NULL,
  bytes bytea NOT NULL,
  PRIMARY KEY (org_id, digest)
);

-- Hashes do not compress.
ALTER TABLE git_commits ALTER pages SET STORAGE EXTERNAL, ALTER readers SET STORAGE EXTERNAL;
ALTER TABLE git_pages ALTER bytes SET STORAGE EXTERNAL;

CALL isolate_by_org('git_commits');
CALL tie_to_org('git_commits');
CALL isolate_by_org('git_pages');
CALL tie_to_org('git_pages');
GRANT SELECT, INSERT, UPDATE, DELETE ON git_commits TO skillhive_app;
GRANT SELECT, INSERT, DELETE ON git_pages TO skillhive_app;
CREATE POLICY sweep ON git_commits FOR SELECT TO skillhive_sweeper USING (true);
GRANT SELECT (org_id, added_bytes, served_at) ON git_commits TO skillhive_sweeper;

-- Gives the commit's pages that are still missing. `given` maps digests to base64. The latest 2,000 readers are kept.
CREATE FUNCTION store_git_commit(
  org uuid, commit_id text, page_digests text[], new_readers text[], given jsonb, served timestamptz
) RETURNS text[] LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
  added integer;
BEGIN
  PERFORM enter_org(org);
  PERFORM pg_advisory_xact_lock(hashtextextended('git commits ' || org::text, 0));
  WITH fresh AS (
    INSERT INTO git_pages SELECT org, key, decode(value, 'base64') FROM jsonb_each_text(given)
    ON CONFLICT DO NOTHING RETURNING length(bytes) AS size
  )
  SELECT coalesce(sum(size), 0) INTO added FROM fresh;
  INSERT INTO git_commits AS known
  VALUES (org, commit_id, page_digests, new_readers, added + pg_column_size(page_digests), served)
  ON CONFLICT (org_id, id) DO UPDATE SET
    pages = CASE WHEN known.pages = excluded.pages THEN known.pages ELSE excluded.pages END,
    readers = (new_readers || ARRAY(SELECT r FROM unnest(known.readers) AS r WHERE r <> ALL (new_readers)))[:2000],
    added_bytes = known.added_bytes + added,
    served_at = excluded.served_at;
  RETURN ARRAY(
    SELECT wanted FROM unnest(page_digests) AS wanted
    WHERE (SELECT true FROM git_pages WHERE org_id = org AND digest = wanted) IS NULL);
END $$;

CREATE FUNCTION find_git_commits(org uuid, ids text[], reader text, most integer)
RETURNS TABLE (id text, pages text[]) LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
BEGIN
  PERFORM enter_org(org);
  RETURN QUERY SELECT c.id, c.pages FROM git_commits c
    WHERE c.org_id = org AND c.id = ANY (ids) AND reader = ANY (c.readers)
    ORDER BY c.served_at DESC, c.id LIMIT most;
END $$;

CREATE FUNCTION read_git_pages(org uuid, digests text[])
RETURNS TABLE (base64 text) LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
BEGIN
  PERFORM enter_org(org);
  RETURN QUERY SELECT encode(bytes, 'base64') FROM git_pages WHERE org_id = org AND digest = ANY (digests);
END $$;

CREATE FUNCTION trim_git_commits(org uuid, oldest timestamptz, most integer, most_bytes bigint) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM enter_org(org);
  PERFORM pg_advisory_xact_lock(hashtextextended('git commits ' || org::text, 0));
  DELETE FROM git_commits WHERE org_id = org AND id IN (
    SELECT id FROM (
      SELECT id, served_at, row_number() OVER latest AS place, sum(added_bytes) OVER latest AS bytes_so_far
      FROM git_commits WHERE org_id = org WINDOW latest AS (ORDER BY served_at DESC, id)
    ) AS ranked WHERE served_at < oldest OR place > most OR bytes_so_far > most_bytes);
  DELETE FROM git_pages WHERE org_id = org AND digest = ANY (ARRAY(
    SELECT digest FROM git_pages WHERE org_id = org EXCEPT SELECT unnest(pages) FROM git_commits WHERE org_id = org));
END $$;

CREATE FUNCTION stored_use_sets(org uuid, digests text[]) RETURNS text[] LANGUAGE plpgsql AS $$
BEGIN
  PERFORM enter_org(org);
  RETURN ARRAY(SELECT digest FROM use_sets WHERE org_id = org AND digest = ANY (digests));
END $$;

-- Stores a set of versions by how it differs from one that is stored. False if that one is not.
CREATE FUNCTION store_changed_use_set(org uuid, set_digest text, base text, added jsonb, removed jsonb)
RETURNS boolean LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
  base_numbers int4multirange;
BEGIN
  PERFORM enter_org(org);
  PERFORM pg_advisory_xact_lock(hashtextextended('use sets ' || org::text, 0));
  SELECT numbers INTO base_numbers FROM use_sets WHERE org_id = org AND digest = base;
  IF NOT FOUND THEN RETURN false; END IF;
  INSERT INTO use_sets
  VALUES (org, set_digest, base_numbers - number_use_versions(org, removed) + number_use_versions(org, added))
  ON CONFLICT DO NOTHING;
  RETURN true;
END $$;

-- The numbers of these versions. Those that have none get one, so the caller holds the lock of the org's sets.
-- Each version is looked up by itself, since the statistics may know nothing of the org.
CREATE FUNCTION number_use_versions(org uuid, versions jsonb) RETURNS int4multirange
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
  last_number integer;
  numbers int4multirange;
BEGIN
  SELECT coalesce(max(number), 0) INTO last_number FROM use_set_versions WHERE org_id = org;
  WITH given AS MATERIALIZED (
    SELECT g.*, (
      SELECT number FROM use_set_versions v
      WHERE v.org_id = org AND (v.scope, v.key, v.version, v.digest) = (g.scope, g.key, g.version, g.digest)
    ) AS number
    FROM jsonb_to_recordset(versions) AS g (scope text, key text, version integer, digest text)
  ), added AS (
    INSERT INTO use_set_versions
    SELECT org, last_number + row_number() OVER (), scope, key, version, digest
    FROM given WHERE number IS NULL GROUP BY scope, key, version, digest ORDER BY scope, key
    RETURNING number
  )
  SELECT range_agg(int4range(number, number + 1)) INTO numbers
  FROM (SELECT number FROM given WHERE number IS NOT NULL UNION ALL SELECT number FROM added) AS members;
  RETURN coalesce(numbers, '{}');
END $$;

CREATE OR REPLACE FUNCTION store_use_set(org uuid, set_digest text, versions jsonb) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM enter_org(org);
  PERFORM pg_advisory_xact_lock(hashtextextended('use sets ' || org::text, 0));
  INSERT INTO use_sets VALUES (org, set_digest, number_use_versions(org, versions)) ON CONFLICT DO NOTHING;
END $$;

REVOKE ALL ON FUNCTION store_git_commit, find_git_commits, read_git_pages, trim_git_commits, stored_use_sets,
  store_changed_use_set, number_use_versions FROM PUBLIC;
GRANT EXECUTE ON FUNCTION store_git_commit, find_git_commits, read_git_pages, trim_git_commits, stored_use_sets,
  store_changed_use_set, number_use_versions TO skillhive_app;
