-- What devices hold. Both tables name a version's files by the log position at which the org first had them.

-- Each device's last report. All of its copies are one compressed value, which an unchanged report leaves alone.
CREATE TABLE device_reports (
  org_id uuid NOT NULL,
  device_id uuid NOT NULL,
  contact_at timestamptz(3) NOT NULL,
  agents text[] NOT NULL,
  platform text NOT NULL,
  client_version text NOT NULL,
  client_sha256 text,
  spool_waiting integer NOT NULL,
  spool_dropped integer NOT NULL,
  -- The same for reports with the same copies in the same places.
  fingerprint text COLLATE "C" NOT NULL,
  -- By the files' number: the places as bits, and since when in epoch milliseconds.
  copies jsonb NOT NULL,
  PRIMARY KEY (org_id, device_id)
) WITH (fillfactor = 70, toast_tuple_target = 512);

-- One row each time that a device's last copy of some files has gone.
CREATE TABLE device_removals (
  org_id uuid NOT NULL,
  device_id uuid NOT NULL,
  number bigint NOT NULL,
  since timestamptz(3) NOT NULL,
  removed_at timestamptz(3) NOT NULL,
  -- Null once it is kept for good, as the files were recalled.
  expires_at timestamptz(3),
  places integer NOT NULL,
  PRIMARY KEY (org_id, number, device_id, since)
);
CREATE INDEX device_removals_by_expiry ON device_removals (expires_at) WHERE expires_at IS NOT NULL;

CALL isolate_by_org('device_reports');
CALL isolate_by_org('device_removals');
CALL tie_to_org('device_reports');
CALL tie_to_org('device_removals');
GRANT SELECT, INSERT, UPDATE ON device_reports TO skillhive_app;
GRANT SELECT, INSERT, UPDATE, DELETE ON device_removals TO skillhive_app;
CREATE POLICY sweep ON device_removals FOR SELECT TO skillhive_sweeper USING (true);
GRANT SELECT (org_id, expires_at) ON device_removals TO skillhive_sweeper;
