-- Projected rows hold digests where events do. Text is joined in on reading, so an erasure needs no
-- rewrite here and a rebuild gives the same rows.

CREATE TABLE review_queue (
  org_id uuid NOT NULL,
  generation integer NOT NULL,
  stream text COLLATE "C" NOT NULL,
  position bigint NOT NULL,
  scope text NOT NULL,
  key text NOT NULL,
  revision jsonb NOT NULL,
  submitted_by text NOT NULL,
  submitted_at timestamptz NOT NULL,
  PRIMARY KEY (org_id, generation, stream)
);
CREATE INDEX review_queue_by_age ON review_queue (org_id, generation, position);

CREATE TABLE activity (
  org_id uuid NOT NULL,
  generation integer NOT NULL,
  position bigint NOT NULL,
  at timestamptz NOT NULL,
  type text NOT NULL,
  actor text NOT NULL,
  subject text COLLATE "C",
  scope text,
  summary text NOT NULL,
  reason_digest text,
  PRIMARY KEY (org_id, generation, position)
);
CREATE INDEX activity_by_subject ON activity (org_id, generation, subject, position);

CALL isolate_by_org('review_queue');
CALL isolate_by_org('activity');
GRANT SELECT, INSERT, UPDATE, DELETE ON review_queue, activity TO skillhive_app;
