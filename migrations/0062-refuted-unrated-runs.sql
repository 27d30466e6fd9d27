-- A run that nobody rated may be drafted for its steps, so drafts must learn when it is rated a failure.
CREATE FUNCTION note_lost_run() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  NEW.late_change := 'lost';
  RETURN NEW;
END $$;

CREATE TRIGGER note_lost_run BEFORE UPDATE OF outcome ON runs
FOR EACH ROW WHEN (OLD.outcome = 'unknown' AND NEW.outcome NOT IN ('unknown', 'success') AND NEW.steps IS NOT NULL)
EXECUTE FUNCTION note_lost_run();
