-- How far an org's index has followed its runs. Whoever changes the org's memory takes this row's lock,
-- so text that is being deleted cannot be indexed again. Intake never takes it.
CREATE TABLE memory_heads (
  org_id uuid PRIMARY KEY,
  indexed_seq bigint NOT NULL DEFAULT 0,
  last_place bigint NOT NULL DEFAULT 0,
  -- The limit to which every session has been trimmed.
  session_limit integer,
  -- What the worker has seen of the runs and of the log, and when it last finished.
  swept_seq bigint NOT NULL DEFAULT 0,
  swept_position bigint NOT NULL DEFAULT 0,
  swept_at timestamptz(3) NOT NULL,
  -- The sweep at which the oldest document will have expired.
  due_at timestamptz(3)
) WITH (fillfactor = 50);

-- Memory that does not expire: agents' topics, and what was learned from sources.
CREATE TABLE memory_notes (
  org_id uuid NOT NULL,
  id text COLLATE "C" NOT NULL,
  kind text NOT NULL CHECK (kind IN ('topic', 'learned')),
  owner text COLLATE "C" NOT NULL,
  agent_id text COLLATE "C" NOT NULL,
  project text COLLATE "C",
  session_key text COLLATE "C",
  title text NOT NULL,
  content text NOT NULL,
  meta json,
  written_at timestamptz(3) NOT NULL,
  PRIMARY KEY (org_id, id)
);

-- One row for each document and note. Words and names stand here as hashes that include the org's id,
-- so no two orgs share a list of the inverted index.
CREATE TABLE memory_index (
  org_id uuid NOT NULL,
  -- The order in which they were indexed.
  place bigint NOT NULL,
  -- Null for a note.
  ingested_at timestamptz(3),
  session bigint,
  length integer NOT NULL,
  id text COLLATE "C" NOT NULL,
  -- Who may see it, and the scopes that hold it.
  facets bigint[] NOT NULL,
  terms bigint[] NOT NULL,
  -- How often each of `terms` occurs.
  counts smallint[] NOT NULL,
  PRIMARY KEY (org_id, place)
) WITH (toast_tuple_target = 8160);
CREATE UNIQUE INDEX memory_by_id ON memory_index (org_id, id);
CREATE INDEX memory_by_age ON memory_index (org_id, ingested_at) WHERE ingested_at IS NOT NULL;
CREATE INDEX memory_by_session ON memory_index (org_id, session, place) WHERE session IS NOT NULL;
-- Each lookup reads the whole pending list, which all orgs share.
CREATE INDEX memory_by_term ON memory_index USING gin (terms, facets) WITH (gin_pending_list_limit = 512);

CALL isolate_by_org('memory_heads');
CALL isolate_by_org('memory_notes');
CALL isolate_by_org('memory_index');
GRANT SELECT, INSERT, UPDATE ON memory_heads TO skillhive_app;
GRANT SELECT, INSERT, UPDATE, DELETE ON memory_notes TO skillhive_app;
GRANT SELECT, INSERT, DELETE ON memory_index TO skillhive_app;
CREATE POLICY sweep ON memory_heads FOR SELECT TO skillhive_sweeper USING (true);
GRANT SELECT ON memory_heads TO skillhive_sweeper;

-- Array operators are not leakproof, so a policy that filters rows keeps them off the GIN index. The
-- sweeper's filters none, and shows it only hashes. Documents are then read under the org's own policy.
CREATE POLICY look_up ON memory_index FOR SELECT TO skillhive_sweeper USING (true);
GRANT SELECT (org_id, place, ingested_at, facets, terms) ON memory_index TO skillhive_sweeper;

-- An erasure takes an agent's name off its uses.
GRANT UPDATE (agent_id) ON uses TO skillhive_app;
GRANT DELETE ON use_totals TO skillhive_app;
