-- A turn gathers the hook events of one prompt until it ends and becomes a run. It then stays for a
-- day without text or names, so that an event which comes again changes nothing.
CREATE TABLE hook_turns (
  org_id uuid NOT NULL,
  -- Each key has turns of its own, so none can add to another's.
  key_id text COLLATE "C" NOT NULL,
  id text COLLATE "C" NOT NULL,
  -- The digest of the session's id.
  session text COLLATE "C" NOT NULL,
  -- Null once the run is recorded.
  agent_id text COLLATE "C",
  person text COLLATE "C",
  project text,
  profile text,
  opened_at timestamptz(3) NOT NULL,
  -- When the sweep records it or, after that, deletes it.
  due_at timestamptz(3) NOT NULL,
  state jsonb NOT NULL,
  PRIMARY KEY (org_id, key_id, id)
);
CREATE INDEX hook_turns_by_session ON hook_turns (org_id, key_id, session, opened_at);
CREATE INDEX hook_turns_open ON hook_turns (org_id, agent_id, key_id, opened_at) WHERE agent_id IS NOT NULL;
CREATE INDEX hook_turns_due ON hook_turns (due_at, org_id);

CALL isolate_by_org('hook_turns');
GRANT SELECT, INSERT, UPDATE, DELETE ON hook_turns TO skillhive_app;
CREATE POLICY sweep ON hook_turns FOR SELECT TO skillhive_sweeper USING (true);
GRANT SELECT (org_id, due_at) ON hook_turns TO skillhive_sweeper;
