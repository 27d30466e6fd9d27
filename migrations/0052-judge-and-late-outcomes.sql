-- How far the org's judge has read, and how many calls it has made on its last day (UTC).
ALTER TABLE run_heads
  ADD COLUMN judged_seq bigint NOT NULL DEFAULT 0,
  ADD COLUMN judge_day date NOT NULL DEFAULT 'epoch',
  ADD COLUMN judge_calls integer NOT NULL DEFAULT 0;

-- A shared run has become a success (`gained`) or ceased to be one (`lost`), and drafts have yet to take that in.
ALTER TABLE runs ADD COLUMN late_change text COLLATE "C";
CREATE INDEX runs_changed_late ON runs (late_change, org_id, seq) WHERE late_change IS NOT NULL;

CREATE POLICY sweep ON runs FOR SELECT TO skillhive_sweeper USING (true);
GRANT SELECT (org_id, late_change) ON runs TO skillhive_sweeper;

CREATE FUNCTION note_late_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF OLD.outcome = 'success' THEN
    -- A draft may outlive the run's document, and then nothing shows whether that was shared.
    NEW.late_change := CASE WHEN NEW.provenance IS NULL OR NEW.provenance = 'shared' THEN 'lost' END;
  ELSIF NEW.provenance = 'shared' THEN
    NEW.late_change := 'gained';
  END IF;
  RETURN NEW;
END $$;

CREATE TRIGGER note_late_change BEFORE UPDATE OF outcome ON runs
FOR EACH ROW WHEN ((OLD.outcome = 'success') <> (NEW.outcome = 'success')) EXECUTE FUNCTION note_late_change();
