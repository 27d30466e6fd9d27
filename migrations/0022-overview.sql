-- One row for each org and day (UTC), so that a chart costs the same however much the org is used.
-- They hold counts alone and outlive the rows that they sum.
CREATE TABLE daily_loads (
  org_id uuid NOT NULL,
  day date NOT NULL,
  loads bigint NOT NULL,
  PRIMARY KEY (org_id, day)
) WITH (fillfactor = 70);

-- Like `route_totals`, it holds the runs up to `run_heads.summed_seq`.
CREATE TABLE daily_outcomes (
  org_id uuid NOT NULL,
  day date NOT NULL,
  outcome text COLLATE "C" NOT NULL,
  runs bigint NOT NULL,
  PRIMARY KEY (org_id, day, outcome)
) WITH (fillfactor = 70);

CALL isolate_by_org('daily_loads');
CALL isolate_by_org('daily_outcomes');
GRANT SELECT, INSERT, UPDATE ON daily_loads, daily_outcomes TO skillhive_app;

-- It runs once `record_uses` has locked its totals, so every batch takes its locks in one order.
CREATE FUNCTION count_daily_loads() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO daily_loads AS t
  SELECT org_id, day, sum(count) FROM added WHERE kind = 'load' GROUP BY org_id, day ORDER BY org_id, day
  ON CONFLICT (org_id, day) DO UPDATE SET loads = t.loads + excluded.loads;
  RETURN NULL;
END $$;

CREATE TRIGGER count_daily_loads AFTER INSERT ON uses REFERENCING NEW TABLE AS added
FOR EACH STATEMENT EXECUTE FUNCTION count_daily_loads();

CREATE FUNCTION count_daily_outcomes() RETURNS trigger
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
BEGIN
  INSERT INTO daily_outcomes AS t
  SELECT NEW.org_id, (finished_at AT TIME ZONE 'UTC')::date, outcome, count(*)
  -- The order keeps the plan on the index of `seq`, whatever the statistics say.
  FROM (SELECT finished_at, outcome FROM runs WHERE org_id = NEW.org_id AND seq > OLD.summed_seq AND seq <= NEW.summed_seq
    ORDER BY seq LIMIT NEW.summed_seq - OLD.summed_seq) r
  GROUP BY 2, 3
  ON CONFLICT (org_id, day, outcome) DO UPDATE SET runs = t.runs + excluded.runs;
  RETURN NULL;
END $$;

CREATE TRIGGER count_daily_outcomes AFTER UPDATE OF summed_seq ON run_heads
FOR EACH ROW WHEN (NEW.summed_seq > OLD.summed_seq) EXECUTE FUNCTION count_daily_outcomes();

-- Counts what is stored already. Making the triggers has locked out writers, and the policies bind the owner too.
DO $$
DECLARE
  org uuid;
BEGIN
  FOR org IN SELECT org_id FROM heads LOOP
    PERFORM set_config('skillhive.org', org::text, true);
    INSERT INTO daily_loads
    SELECT org, day, sum(count) FROM uses WHERE org_id = org AND kind = 'load' GROUP BY day;
    INSERT INTO daily_outcomes
    SELECT org, (finished_at AT TIME ZONE 'UTC')::date, outcome, count(*)
    FROM runs WHERE org_id = org AND seq <= (SELECT summed_seq FROM run_heads WHERE org_id = org)
    GROUP BY 2, 3;
  END LOOP;
  PERFORM set_config('skillhive.org', '', true);
END $$;

CREATE INDEX activity_by_type ON activity (org_id, generation, type, position);
CREATE INDEX activity_by_actor ON activity (org_id, generation, actor, position);
CREATE INDEX activity_by_time ON activity (org_id, generation, at);
