-- One row per org: the end of its log, and the lock under which the log grows.
CREATE TABLE heads (
  org_id uuid PRIMARY KEY,
  slug text COLLATE "C" NOT NULL UNIQUE,
  position bigint NOT NULL DEFAULT 0,
  hash text NOT NULL,
  at timestamptz(3) NOT NULL DEFAULT 'epoch',
  signature text,
  -- The last positions that changed each part of the catalog. Caches are checked against them.
  catalog_position bigint NOT NULL DEFAULT 0,
  keys_position bigint NOT NULL DEFAULT 0,
  -- Raised when rows change though no position does: by a rebuild.
  epoch integer NOT NULL DEFAULT 0
) WITH (fillfactor = 50);

CREATE TABLE events (
  org_id uuid NOT NULL,
  position bigint NOT NULL,
  stream text COLLATE "C" NOT NULL,
  stream_version integer NOT NULL,
  type text COLLATE "C" NOT NULL,
  schema_version smallint NOT NULL,
  at timestamptz(3) NOT NULL,
  actor text NOT NULL,
  -- The exact text that was hashed; jsonb would reorder it.
  data text NOT NULL,
  hash text NOT NULL,
  PRIMARY KEY (org_id, position),
  UNIQUE (org_id, stream, stream_version)
);
CREATE INDEX events_by_type ON events (org_id, type, position);

-- What each stream amounted to from one position up to, but not including, another.
CREATE TABLE catalog (
  org_id uuid NOT NULL,
  stream text COLLATE "C" NOT NULL,
  from_position bigint NOT NULL,
  to_position bigint,
  kind text COLLATE "C" NOT NULL,
  -- A second name that finds the entry before its org is known: the hash of a key.
  alias text COLLATE "C",
  -- Null marks a removal, so that caches learn of it.
  entry jsonb,
  PRIMARY KEY (org_id, stream, from_position)
);
CREATE INDEX catalog_current ON catalog (org_id, kind, from_position) WHERE to_position IS NULL;
CREATE INDEX catalog_by_alias ON catalog (alias) WHERE alias IS NOT NULL AND to_position IS NULL;

-- Files and free text. Events hold only their digests, so they can be erased while the chain stands.
CREATE TABLE blobs (
  org_id uuid NOT NULL,
  digest text COLLATE "C" NOT NULL,
  bytes bytea NOT NULL,
  PRIMARY KEY (org_id, digest)
);

CREATE TABLE blob_holds (
  org_id uuid NOT NULL,
  holder text COLLATE "C" NOT NULL,
  digest text COLLATE "C" NOT NULL,
  PRIMARY KEY (org_id, holder, digest)
);
CREATE INDEX blob_holds_by_digest ON blob_holds (org_id, digest);

-- Replies to requests that carried an Idempotency-Key. They are encrypted, as one may hold a new key.
CREATE TABLE replies (
  org_id uuid NOT NULL,
  key_digest text COLLATE "C" NOT NULL,
  request_digest text NOT NULL,
  sealed_reply text NOT NULL,
  expires_at timestamptz NOT NULL,
  PRIMARY KEY (org_id, key_digest)
);
CREATE INDEX replies_by_expiry ON replies (expires_at);

-- A rebuild fills a new generation while the live one serves.
CREATE TABLE checkpoints (
  org_id uuid NOT NULL,
  projection text COLLATE "C" NOT NULL,
  live boolean NOT NULL,
  generation integer NOT NULL,
  position bigint NOT NULL DEFAULT 0,
  -- The catalog is rebuilt stream by stream; this is the last one done.
  stream text COLLATE "C" NOT NULL DEFAULT '',
  parked_position bigint,
  parked_error text,
  attempts integer NOT NULL DEFAULT 0,
  retry_at timestamptz,
  PRIMARY KEY (org_id, projection, live)
);

CALL isolate_by_org('heads');
CALL isolate_by_org('events');
CALL isolate_by_org('catalog');
CALL isolate_by_org('blobs');
CALL isolate_by_org('blob_holds');
CALL isolate_by_org('replies');
CALL isolate_by_org('checkpoints');

GRANT SELECT, INSERT ON events, replies TO skillhive_app;
GRANT SELECT, INSERT, UPDATE ON heads TO skillhive_app;
GRANT SELECT, INSERT, DELETE ON blobs, blob_holds TO skillhive_app;
GRANT SELECT, INSERT, UPDATE, DELETE ON catalog, checkpoints TO skillhive_app;

CREATE POLICY sweep ON heads FOR SELECT TO skillhive_sweeper USING (true);
CREATE POLICY sweep ON checkpoints FOR SELECT TO skillhive_sweeper USING (true);
CREATE POLICY sweep ON catalog FOR SELECT TO skillhive_sweeper USING (alias IS NOT NULL);
CREATE POLICY sweep ON replies TO skillhive_sweeper USING (true);
GRANT SELECT (org_id, slug, position) ON heads TO skillhive_sweeper;
GRANT SELECT (org_id, projection, live, position, retry_at) ON checkpoints TO skillhive_sweeper;
GRANT SELECT (org_id, stream, alias, to_position) ON catalog TO skillhive_sweeper;
GRANT SELECT (expires_at), DELETE ON replies TO skillhive_sweeper;
