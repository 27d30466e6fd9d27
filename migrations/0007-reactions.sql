-- How far each reactor has seen each org's log, and when it wants to run again regardless.
CREATE TABLE reactions (
  org_id uuid NOT NULL,
  reactor text COLLATE "C" NOT NULL,
  -- A reactor whose version changes runs again for every org.
  version text NOT NULL,
  position bigint NOT NULL,
  due_at timestamptz,
  PRIMARY KEY (org_id, reactor)
);

CALL isolate_by_org('reactions');
GRANT SELECT, INSERT, UPDATE ON reactions TO skillhive_app;
CREATE POLICY sweep ON reactions FOR SELECT TO skillhive_sweeper USING (true);
GRANT SELECT ON reactions TO skillhive_sweeper;
