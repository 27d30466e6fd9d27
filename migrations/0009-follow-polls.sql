-- How each follow's polling stands. Most polls change nothing, so none of this is in the log.
CREATE TABLE follow_polls (
  org_id uuid NOT NULL,
  follow_id uuid NOT NULL,
  -- The last commit that was worked through, and what became of each of its skills.
  commit text,
  skills text NOT NULL DEFAULT '[]',
  polled_at timestamptz,
  due_at timestamptz,
  failures integer NOT NULL DEFAULT 0,
  error text,
  -- One poll at a time, whichever node runs it. A dead node's lease runs out.
  lease uuid,
  leased_until timestamptz,
  PRIMARY KEY (org_id, follow_id)
);

CALL isolate_by_org('follow_polls');
GRANT SELECT, INSERT, UPDATE, DELETE ON follow_polls TO skillhive_app;
