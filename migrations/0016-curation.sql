-- Failed writes change nothing, so the log does not hold them. A key that is removed and made again
-- starts from a later version, and so from zero.
CREATE TABLE write_errors (
  org_id uuid NOT NULL,
  scope text COLLATE "C" NOT NULL,
  key text COLLATE "C" NOT NULL,
  -- The skill's newest version at the time.
  version integer NOT NULL,
  count bigint NOT NULL,
  PRIMARY KEY (org_id, scope, key, version)
);

CREATE TABLE curator_runs (
  org_id uuid NOT NULL,
  id uuid NOT NULL,
  scope text COLLATE "C" NOT NULL,
  started_at timestamptz(3) NOT NULL,
  -- When a background run fell due. A worker claims the run by inserting its row.
  slot timestamptz(3),
  -- All three are null until the run has ended.
  summary text,
  run_json text,
  report_md text,
  PRIMARY KEY (org_id, id),
  UNIQUE (org_id, slot)
);
CREATE INDEX curator_runs_in_order ON curator_runs (org_id, scope, started_at);

CALL isolate_by_org('write_errors');
CALL isolate_by_org('curator_runs');
GRANT SELECT, INSERT, UPDATE ON write_errors TO skillhive_app;
GRANT SELECT, INSERT, UPDATE, DELETE ON curator_runs TO skillhive_app;
