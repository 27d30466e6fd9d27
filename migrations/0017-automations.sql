-- Every change to an org's plans and runs takes the lock of this row.
CREATE TABLE automation_heads (
  org_id uuid PRIMARY KEY,
  -- The position in the log up to which `automation_plans` follows the automations.
  position bigint NOT NULL DEFAULT 0,
  -- The org's retention at that position.
  retention_days integer NOT NULL DEFAULT 0,
  -- The number of the last run.
  seq bigint NOT NULL DEFAULT 0
) WITH (fillfactor = 50);

CREATE TABLE automation_plans (
  org_id uuid NOT NULL,
  automation_id text COLLATE "C" NOT NULL,
  created_at timestamptz(3) NOT NULL,
  -- What `next_slot` was worked out from. When that changes, the plan starts afresh.
  basis text NOT NULL,
  -- The first slot that no run accounts for. Null while the automation is disabled.
  next_slot timestamptz(3),
  -- The digest of the last completed run's output, for a monitor.
  last_output text,
  PRIMARY KEY (org_id, automation_id)
);
CREATE INDEX automation_plans_due ON automation_plans (next_slot) WHERE next_slot IS NOT NULL;

-- A run is its own outbox row: it waits here for a runner, and its end waits here to be told.
CREATE TABLE automation_runs (
  org_id uuid NOT NULL,
  id uuid NOT NULL,
  seq bigint NOT NULL,
  -- A run without an automation brings its own `task`.
  automation_id text COLLATE "C",
  task json,
  -- Its automation is gone, and it follows once its end has been told.
  removed boolean NOT NULL DEFAULT false,
  profile text COLLATE "C" NOT NULL,
  triggered_by text NOT NULL,
  scheduled_for timestamptz(3) NOT NULL,
  attempt integer NOT NULL,
  missed_slots integer NOT NULL,
  status text NOT NULL,
  -- The end of its jitter.
  ready_at timestamptz(3) NOT NULL,
  timeout_ms integer NOT NULL,
  runner text,
  dispatched_at timestamptz(3),
  deadline timestamptz(3),
  lease uuid,
  leased_until timestamptz(3),
  started_at timestamptz(3),
  completed_at timestamptz(3),
  output text,
  error text,
  usage json,
  suppressed boolean NOT NULL,
  -- It has ended, and has yet to be reported and announced.
  untold boolean NOT NULL,
  retry_at timestamptz(3),
  -- When its text goes.
  forget_at timestamptz(3),
  -- When the scheduler must next look at it.
  due_at timestamptz(3) GENERATED ALWAYS AS (CASE
    WHEN completed_at IS NULL THEN coalesce(least(deadline, leased_until), ready_at)
    WHEN untold THEN completed_at
    ELSE least(retry_at, forget_at) END) STORED,
  PRIMARY KEY (org_id, id)
);
CREATE UNIQUE INDEX automation_runs_once ON automation_runs (org_id, automation_id, scheduled_for, attempt)
  WHERE triggered_by <> 'manual';
CREATE INDEX automation_runs_history ON automation_runs (org_id, automation_id, seq);
CREATE INDEX automation_runs_active ON automation_runs (org_id, seq) WHERE completed_at IS NULL;
CREATE INDEX automation_runs_for_model ON automation_runs (org_id) WHERE status = 'pending' AND runner = 'model';
CREATE INDEX automation_runs_due ON automation_runs (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX automation_runs_due_in_org ON automation_runs (org_id, due_at) WHERE due_at IS NOT NULL;

-- The profiles for which a runner has asked for work.
CREATE TABLE pull_runners (
  org_id uuid NOT NULL,
  profile text COLLATE "C" NOT NULL,
  seen_at timestamptz(3) NOT NULL,
  PRIMARY KEY (org_id, profile)
);

CALL isolate_by_org('automation_heads');
CALL isolate_by_org('automation_plans');
CALL isolate_by_org('automation_runs');
CALL isolate_by_org('pull_runners');
GRANT SELECT, INSERT, UPDATE ON automation_heads, pull_runners TO skillhive_app;
GRANT SELECT, INSERT, UPDATE, DELETE ON automation_plans, automation_runs TO skillhive_app;
CREATE POLICY sweep ON automation_plans FOR SELECT TO skillhive_sweeper USING (true);
CREATE POLICY sweep ON automation_runs FOR SELECT TO skillhive_sweeper USING (true);
GRANT SELECT (org_id, next_slot) ON automation_plans TO skillhive_sweeper;
GRANT SELECT (org_id, due_at, status, runner) ON automation_runs TO skillhive_sweeper;
