-- Rows that belong to no org lie under the nil UUID: the operator's, and logins that a CLI has asked for.

CREATE TABLE sessions (
  org_id uuid NOT NULL,
  id uuid NOT NULL,
  token_digest text COLLATE "C" NOT NULL,
  kind text NOT NULL,
  actor text COLLATE "C" NOT NULL,
  client text NOT NULL,
  -- When a key was shown, or the provider vouched for the person. A session made from another inherits it.
  proven_at timestamptz(3) NOT NULL,
  created_at timestamptz(3) NOT NULL,
  last_used_at timestamptz(3) NOT NULL,
  expires_at timestamptz(3) NOT NULL,
  PRIMARY KEY (org_id, id),
  UNIQUE (org_id, token_digest)
);
CREATE INDEX sessions_by_actor ON sessions (org_id, actor, created_at);

-- Secrets that are exchanged for a session, once: a link's, or the one that a waiting CLI holds.
CREATE TABLE sign_in_codes (
  org_id uuid NOT NULL,
  digest text COLLATE "C" NOT NULL,
  -- Whom the session will stand for. Null until a person has confirmed a CLI's login.
  proof jsonb,
  -- The rest is null for a link.
  user_code text COLLATE "C",
  client text,
  address text,
  created_at timestamptz(3) NOT NULL,
  expires_at timestamptz(3) NOT NULL,
  PRIMARY KEY (org_id, digest),
  UNIQUE (org_id, user_code)
);

CALL isolate_by_org('sessions');
CALL isolate_by_org('sign_in_codes');
GRANT SELECT, INSERT, UPDATE, DELETE ON sessions, sign_in_codes TO skillhive_app;
CREATE POLICY sweep ON sessions TO skillhive_sweeper USING (true);
CREATE POLICY sweep ON sign_in_codes TO skillhive_sweeper USING (true);
GRANT SELECT (expires_at), DELETE ON sessions, sign_in_codes TO skillhive_sweeper;
