-- The owner of a table can bypass its policies, so the server never queries as the owner.
--   skillhive_app      sees the one org that its transaction names.
--   skillhive_sweeper  sees a few columns of every org, to find pending work and a key's org.
-- Roles belong to the cluster: another database may have made them, or be making them now.
DO $$
DECLARE
  role_name text;
BEGIN
  FOREACH role_name IN ARRAY ARRAY['skillhive_app', 'skillhive_sweeper'] LOOP
    BEGIN
      IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = role_name) THEN
        EXECUTE format('CREATE ROLE %I NOLOGIN', role_name);
      END IF;
      IF NOT pg_has_role(role_name, 'USAGE') THEN
        EXECUTE format('GRANT %I TO CURRENT_USER', role_name);
      END IF;
    EXCEPTION
      WHEN duplicate_object OR unique_violation THEN
        IF NOT pg_has_role(role_name, 'USAGE') THEN
          EXECUTE format('GRANT %I TO CURRENT_USER', role_name);
        END IF;
      WHEN insufficient_privilege THEN
        RAISE EXCEPTION 'The database user "%" cannot make or join the roles that keep orgs apart. As an administrator, run: CREATE ROLE skillhive_app; CREATE ROLE skillhive_sweeper; GRANT skillhive_app, skillhive_sweeper TO %;',
          current_user, quote_ident(current_user);
    END;
  END LOOP;
END $$;

-- After a transaction that set it, the setting reads '' and not null.
CREATE FUNCTION current_org() RETURNS uuid LANGUAGE sql STABLE AS $$
  SELECT nullif(current_setting('skillhive.org', true), '')::uuid
$$;

-- Every table of org data passes through this.
CREATE PROCEDURE isolate_by_org(target regclass) LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format('ALTER TABLE %s ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY', target);
  EXECUTE format('CREATE POLICY own_org ON %s TO skillhive_app USING (org_id = current_org())', target);
END $$;
