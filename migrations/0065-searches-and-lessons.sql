-- What people searched for. It is private text, and is kept no longer than that of runs.
CREATE TABLE searches (
  org_id uuid NOT NULL,
  -- They sort by time.
  id text COLLATE "C" NOT NULL,
  asked_at timestamptz(3) NOT NULL,
  -- Whose text it is, as `runs.owner`.
  holder text COLLATE "C" NOT NULL,
  -- Who counts as one, as `runs.subject`.
  subject text COLLATE "C" NOT NULL,
  -- The names under which its caller's loads are recorded.
  actor text NOT NULL,
  agent_id text NOT NULL,
  project text,
  profile text,
  query text NOT NULL,
  in_vain boolean NOT NULL,
  -- Only of a search in vain.
  model text,
  vector bytea,
  PRIMARY KEY (org_id, id)
);
CREATE INDEX searches_by_holder ON searches (org_id, holder, asked_at);
CREATE INDEX searches_to_embed ON searches (org_id) WHERE in_vain AND model IS NULL;

-- A request, and the skill that a run then used. Its text and outcome are read from the run or the search.
CREATE TABLE lessons (
  org_id uuid NOT NULL,
  run_seq bigint NOT NULL,
  scope text COLLATE "C" NOT NULL,
  key text COLLATE "C" NOT NULL,
  -- Empty where the request is the run's prompt.
  search_id text COLLATE "C" NOT NULL,
  version integer NOT NULL,
  -- Its place in the order in which nodes read lessons. Null until the worker has embedded it.
  place bigint,
  model text,
  vector bytea,
  PRIMARY KEY (org_id, run_seq, scope, key, search_id)
);
CREATE INDEX lessons_in_order ON lessons (org_id, place);
CREATE INDEX lessons_to_place ON lessons (org_id) WHERE place IS NULL;

-- How far the worker has come.
CREATE TABLE lesson_heads (
  org_id uuid PRIMARY KEY,
  run_seq bigint NOT NULL DEFAULT 0,
  last_place bigint NOT NULL DEFAULT 0,
  -- Null while the org has no search and no lesson that could expire.
  sweep_at timestamptz(3)
);

-- A vector tells of its text, so it goes in the transaction that deletes or replaces the text.
CREATE FUNCTION unlearn_run() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF NEW.provenance IS NULL THEN
    DELETE FROM lessons WHERE org_id = NEW.org_id AND run_seq = NEW.seq;
  ELSE
    UPDATE lessons SET place = NULL, model = NULL, vector = NULL WHERE org_id = NEW.org_id AND run_seq = NEW.seq;
  END IF;
  RETURN NULL;
END $$;

CREATE TRIGGER unlearn_run AFTER UPDATE OF prompt, provenance ON runs
FOR EACH ROW WHEN (OLD.prompt IS DISTINCT FROM NEW.prompt OR OLD.provenance IS DISTINCT FROM NEW.provenance)
EXECUTE FUNCTION unlearn_run();

CALL isolate_by_org('searches');
CALL tie_to_org('searches');
CALL isolate_by_org('lessons');
CALL tie_to_org('lessons');
CALL isolate_by_org('lesson_heads');
CALL tie_to_org('lesson_heads');
GRANT SELECT, INSERT, UPDATE, DELETE ON searches, lessons, lesson_heads TO skillhive_app;
CREATE POLICY sweep ON searches FOR SELECT TO skillhive_sweeper USING (true);
GRANT SELECT (org_id, in_vain, model) ON searches TO skillhive_sweeper;
CREATE POLICY sweep ON lessons FOR SELECT TO skillhive_sweeper USING (true);
GRANT SELECT (org_id, place) ON lessons TO skillhive_sweeper;
CREATE POLICY sweep ON lesson_heads FOR SELECT TO skillhive_sweeper USING (true);
GRANT SELECT ON lesson_heads TO skillhive_sweeper;
