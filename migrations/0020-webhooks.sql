-- Every change to an org's outbox takes the lock of this row.
CREATE TABLE webhook_heads (
  org_id uuid PRIMARY KEY,
  -- The position in the log up to which events have become deliveries. No rebuild moves it.
  position bigint NOT NULL DEFAULT 0
) WITH (fillfactor = 50);

-- One row for each endpoint. Workers look for work here, so that one backlog cannot hide another endpoint's.
CREATE TABLE webhook_lanes (
  org_id uuid NOT NULL,
  webhook_id uuid NOT NULL,
  -- When its next delivery may go; under a lease, when that runs out. Null while nothing waits.
  due_at timestamptz(3),
  lease uuid,
  -- The receiver is down or has asked for a pause.
  rests_until timestamptz(3),
  failing_since timestamptz(3),
  PRIMARY KEY (org_id, webhook_id)
);
CREATE INDEX webhook_lanes_due ON webhook_lanes (due_at) WHERE due_at IS NOT NULL;

-- The outbox, and afterwards the delivery log.
CREATE TABLE webhook_deliveries (
  org_id uuid NOT NULL,
  webhook_id uuid NOT NULL,
  -- The `webhook-id` header. It follows from the message and the endpoint, so neither is queued twice.
  id text COLLATE "C" NOT NULL,
  seq bigint GENERATED ALWAYS AS IDENTITY,
  topic text NOT NULL,
  occurred_at timestamptz(3) NOT NULL,
  data json NOT NULL,
  -- A run's output and error, whose they are, and when they go.
  run_text json,
  agent_id text,
  forget_at timestamptz(3),
  status text NOT NULL,
  -- Since it was last queued. `attempts` goes on across redeliveries.
  tries integer NOT NULL,
  attempts json NOT NULL,
  next_attempt_at timestamptz(3),
  expires_at timestamptz(3) NOT NULL,
  tidy_at timestamptz(3) GENERATED ALWAYS AS (least(forget_at, expires_at)) STORED,
  PRIMARY KEY (org_id, webhook_id, id)
);
CREATE INDEX webhook_deliveries_log ON webhook_deliveries (org_id, webhook_id, seq);
CREATE INDEX webhook_deliveries_waiting ON webhook_deliveries (org_id, webhook_id, next_attempt_at, seq)
  WHERE next_attempt_at IS NOT NULL;
CREATE INDEX webhook_deliveries_tidy ON webhook_deliveries (tidy_at);

CALL isolate_by_org('webhook_heads');
CALL isolate_by_org('webhook_lanes');
CALL isolate_by_org('webhook_deliveries');
GRANT SELECT, INSERT, UPDATE ON webhook_heads TO skillhive_app;
GRANT SELECT, INSERT, UPDATE, DELETE ON webhook_lanes, webhook_deliveries TO skillhive_app;
CREATE POLICY sweep ON webhook_lanes FOR SELECT TO skillhive_sweeper USING (true);
CREATE POLICY sweep ON webhook_deliveries FOR SELECT TO skillhive_sweeper USING (true);
GRANT SELECT (org_id, webhook_id, due_at, failing_since) ON webhook_lanes TO skillhive_sweeper;
GRANT SELECT (org_id, tidy_at) ON webhook_deliveries TO skillhive_sweeper;
