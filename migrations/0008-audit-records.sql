-- Finds a complete audit by its fingerprint, so that the LLM reviewer is not asked twice. It is a
-- cache: the record is a blob of its version, and a row that has lost its blob is a miss.
CREATE TABLE audit_records (
  org_id uuid NOT NULL,
  fingerprint text COLLATE "C" NOT NULL,
  blob text NOT NULL,
  PRIMARY KEY (org_id, fingerprint)
);

CALL isolate_by_org('audit_records');
GRANT SELECT, INSERT, UPDATE ON audit_records TO skillhive_app;

-- A skill can have a held version and, after a rescan, a served one in the queue at once.
ALTER TABLE review_queue ADD COLUMN version integer GENERATED ALWAYS AS ((revision->>'version')::integer) STORED;
ALTER TABLE review_queue DROP CONSTRAINT review_queue_pkey, ADD PRIMARY KEY (org_id, generation, stream, version);
