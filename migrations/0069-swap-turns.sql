-- Changes many of an org's turns in one statement. Each item has a turn's new row, and in `expected` the state from
-- which it was made, or null for a turn that should not exist yet. It returns the items that it left alone, by their
-- place from 0, each with the row as it is, if there is one.
--
-- It cannot deadlock: new rows go first and in one order, and after that it waits for no lock.
CREATE FUNCTION swap_turns(org uuid, batch jsonb)
RETURNS TABLE (place integer, turn jsonb)
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
  item record;
  opened text[];
BEGIN
  PERFORM enter_org(org);
  WITH fresh AS (
    INSERT INTO hook_turns (org_id, key_id, id, session, agent_id, person, project, profile, opened_at, due_at, state)
    SELECT org, b.key_id, b.id, b.session, b.agent_id, b.person, b.project, b.profile, b.opened_at, b.due_at, b.state
    FROM jsonb_to_recordset(batch) AS b (
      key_id text, id text, session text, agent_id text, person text, project text, profile text,
      opened_at timestamptz, due_at timestamptz, state jsonb, expected jsonb)
    WHERE b.expected IS NULL
    ORDER BY b.key_id, b.id
    ON CONFLICT DO NOTHING RETURNING key_id, id
  )
  SELECT coalesce(array_agg(key_id || ' ' || id), '{}') INTO opened FROM fresh;

  FOR item IN
    SELECT * FROM ROWS FROM (jsonb_to_recordset(batch) AS (
      key_id text, id text, agent_id text, person text, due_at timestamptz, state jsonb, expected jsonb)) WITH ORDINALITY AS b
    WHERE b.key_id || ' ' || b.id <> ALL (opened)
  LOOP
    UPDATE hook_turns SET state = item.state, due_at = item.due_at, agent_id = item.agent_id, person = item.person
    WHERE org_id = org AND key_id = item.key_id AND id = item.id AND EXISTS (
      SELECT FROM hook_turns t
      WHERE t.org_id = org AND t.key_id = item.key_id AND t.id = item.id AND t.state = item.expected
      FOR UPDATE SKIP LOCKED);
    CONTINUE WHEN FOUND;
    place := item.ordinality - 1;
    turn := (SELECT to_jsonb(t) FROM hook_turns t WHERE t.org_id = org AND t.key_id = item.key_id AND t.id = item.id);
    RETURN NEXT;
  END LOOP;
END $$;
