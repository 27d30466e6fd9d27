-- Runs are many and must expire, so they stay outside the log. Intake takes the lock of this row.
CREATE TABLE run_heads (
  org_id uuid PRIMARY KEY,
  -- The number of the last run. Runs commit in this order, so a cursor over it misses none.
  seq bigint NOT NULL DEFAULT 0,
  -- When the last run arrived.
  active_at timestamptz(3) NOT NULL,
  -- Runs that ended up to this time have been taken out of `route_totals`.
  routed_after timestamptz(3) NOT NULL DEFAULT 'epoch'
) WITH (fillfactor = 50);

-- One row for each run, with its memory document. The table has no day partitions: a repeated id must
-- be found whichever day it comes again, and text expires by each org's own setting.
CREATE TABLE runs (
  org_id uuid NOT NULL,
  seq bigint NOT NULL,
  finished_at timestamptz(3) NOT NULL,
  ingested_at timestamptz(3) NOT NULL,
  duration_ms bigint,
  -- Whether it counts in `route_totals`.
  routed boolean NOT NULL,
  -- Its prompt or answer held a secret, so neither was kept.
  held_secret boolean NOT NULL,
  id text COLLATE "C" NOT NULL,
  outcome text COLLATE "C" NOT NULL,
  -- A missing part of the fingerprint is ''.
  family text COLLATE "C" NOT NULL,
  workspace text COLLATE "C" NOT NULL,
  provider text COLLATE "C" NOT NULL,
  model text COLLATE "C" NOT NULL,
  -- Both are null after an erasure.
  agent_id text COLLATE "C",
  person text COLLATE "C",
  -- The document. A run has one while `provenance` is set; without it, all that follows is null.
  provenance text COLLATE "C",
  -- Who may read it while it is private: `agent:<id>` for a key bound to that agent, else `key:<id>`.
  owner text COLLATE "C",
  session_key text COLLATE "C",
  project text COLLATE "C",
  prompt text,
  answer text,
  tools json,
  meta json,
  PRIMARY KEY (org_id, id)
);
CREATE UNIQUE INDEX runs_in_order ON runs (org_id, seq);
CREATE INDEX runs_by_end ON runs (org_id, finished_at);
CREATE INDEX runs_by_agent ON runs (org_id, agent_id, seq) WHERE provenance IS NOT NULL;

-- The sums over each fingerprint's runs that ended after `run_heads.routed_after`. Routing reads these,
-- so its cost does not grow with the runs.
CREATE TABLE route_totals (
  org_id uuid NOT NULL,
  family text COLLATE "C" NOT NULL,
  workspace text COLLATE "C" NOT NULL,
  provider text COLLATE "C" NOT NULL,
  model text COLLATE "C" NOT NULL,
  success bigint NOT NULL,
  partial bigint NOT NULL,
  failure bigint NOT NULL,
  aborted bigint NOT NULL,
  unknown bigint NOT NULL,
  -- How many runs gave a duration, and their sum.
  timed bigint NOT NULL,
  duration_ms bigint NOT NULL,
  last_at timestamptz(3) NOT NULL,
  PRIMARY KEY (org_id, family, workspace, provider, model)
) WITH (fillfactor = 70);

-- Lifetime counts of the runs that used each version. They outlive the runs, so they are primary data.
CREATE TABLE version_outcomes (
  org_id uuid NOT NULL,
  scope text COLLATE "C" NOT NULL,
  key text COLLATE "C" NOT NULL,
  version integer NOT NULL,
  success bigint NOT NULL,
  partial bigint NOT NULL,
  failure bigint NOT NULL,
  aborted bigint NOT NULL,
  unknown bigint NOT NULL,
  last_at timestamptz(3) NOT NULL,
  -- Set by each run, and cleared by the check for regressions.
  unchecked boolean NOT NULL DEFAULT true,
  PRIMARY KEY (org_id, scope, key, version)
) WITH (fillfactor = 70);

CALL isolate_by_org('run_heads');
CALL isolate_by_org('runs');
CALL isolate_by_org('route_totals');
CALL isolate_by_org('version_outcomes');
GRANT SELECT, INSERT, UPDATE ON run_heads, version_outcomes TO skillhive_app;
GRANT SELECT, INSERT, UPDATE, DELETE ON runs, route_totals TO skillhive_app;
CREATE POLICY sweep ON run_heads FOR SELECT TO skillhive_sweeper USING (true);
GRANT SELECT ON run_heads TO skillhive_sweeper;
