-- What was known of a run as it arrived during a holdout. Its outcome is read from `runs`, where it may be revised.
CREATE TABLE holdout_runs (
  org_id uuid NOT NULL,
  holdout_id text COLLATE "C" NOT NULL,
  run_id text COLLATE "C" NOT NULL,
  -- A pseudonym.
  subject text COLLATE "C" NOT NULL,
  held_out boolean NOT NULL,
  -- Whether the skill applied: 'yes', 'no' or 'no_prompt'. Nothing else of the prompt is kept here.
  fit text COLLATE "C" NOT NULL,
  loaded boolean NOT NULL,
  -- The row is written before its run. A run that was stored earlier has come again, and does not count.
  noted_at timestamptz(3) NOT NULL,
  -- When it moves into `holdout_totals`.
  settles_at timestamptz(3) NOT NULL,
  PRIMARY KEY (org_id, holdout_id, run_id)
);
CREATE INDEX holdout_runs_due ON holdout_runs (settles_at, org_id);

-- The sums of each person's settled runs, which outlast those.
CREATE TABLE holdout_totals (
  org_id uuid NOT NULL,
  holdout_id text COLLATE "C" NOT NULL,
  -- A pseudonym, and after an erasure a random id.
  subject text COLLATE "C" NOT NULL,
  held_out boolean NOT NULL,
  fit text COLLATE "C" NOT NULL,
  runs bigint NOT NULL,
  rated bigint NOT NULL,
  successes bigint NOT NULL,
  loaded bigint NOT NULL,
  tokens double precision NOT NULL,
  runs_with_tokens bigint NOT NULL,
  duration_ms double precision NOT NULL,
  runs_with_duration bigint NOT NULL,
  PRIMARY KEY (org_id, holdout_id, subject, held_out, fit)
);

CALL isolate_by_org('holdout_runs');
CALL tie_to_org('holdout_runs');
CALL isolate_by_org('holdout_totals');
CALL tie_to_org('holdout_totals');
GRANT SELECT, INSERT, UPDATE, DELETE ON holdout_runs, holdout_totals TO skillhive_app;
CREATE POLICY sweep ON holdout_runs FOR SELECT TO skillhive_sweeper USING (true);
GRANT SELECT (org_id, settles_at) ON holdout_runs TO skillhive_sweeper;
