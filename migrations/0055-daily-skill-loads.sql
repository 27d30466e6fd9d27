-- Each skill's loads on each day (UTC). They hold counts alone and outlive `uses`, so that a past quarter can be reported.
-- A row is for one skill or for one set of `use_sets`, and the other's columns are ''.
CREATE TABLE daily_skill_loads (
  org_id uuid NOT NULL,
  day date NOT NULL,
  scope text COLLATE "C" NOT NULL,
  key text COLLATE "C" NOT NULL,
  set_digest text COLLATE "C" NOT NULL,
  loads bigint NOT NULL,
  PRIMARY KEY (org_id, day, scope, key, set_digest)
) WITH (fillfactor = 80);

CALL isolate_by_org('daily_skill_loads');
CALL tie_to_org('daily_skill_loads');
GRANT SELECT, INSERT, UPDATE ON daily_skill_loads TO skillhive_app;

-- Triggers fire in the order of their names, so this one runs under the day's lock that `count_daily_loads` took.
-- What the curator's review reads is no use.
CREATE FUNCTION count_skill_loads() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO daily_skill_loads AS t
  SELECT org_id, day, coalesce(scope, ''), coalesce(key, ''), CASE WHEN key IS NULL THEN digest ELSE '' END, sum(count)
  FROM added WHERE kind = 'load' AND agent_id <> 'skillhive-curator' GROUP BY 1, 2, 3, 4, 5
  ON CONFLICT (org_id, day, scope, key, set_digest) DO UPDATE SET loads = t.loads + excluded.loads;
  RETURN NULL;
END $$;

CREATE TRIGGER count_skill_loads AFTER INSERT ON uses REFERENCING NEW TABLE AS added
FOR EACH STATEMENT EXECUTE FUNCTION count_skill_loads();

-- The policies bind the owner too.
DO $$
DECLARE
  org uuid;
BEGIN
  FOR org IN SELECT org_id FROM heads LOOP
    PERFORM set_config('skillhive.org', org::text, true);
    INSERT INTO daily_skill_loads
    SELECT org_id, day, coalesce(scope, ''), coalesce(key, ''), CASE WHEN key IS NULL THEN digest ELSE '' END, sum(count)
    FROM uses WHERE org_id = org AND kind = 'load' AND agent_id <> 'skillhive-curator' GROUP BY 1, 2, 3, 4, 5;
  END LOOP;
  PERFORM set_config('skillhive.org', '', true);
END $$;
