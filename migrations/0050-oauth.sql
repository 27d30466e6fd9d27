-- What a person has granted to an MCP client is a session of the kind `mcp`. Both columns are null for the others.
ALTER TABLE sessions
  -- The path of the one MCP endpoint that it opens.
  ADD COLUMN resource text,
  ADD COLUMN client_id text;

-- A grant's authorization code, access tokens and refresh tokens.
CREATE TABLE oauth_tokens (
  org_id uuid NOT NULL,
  digest text COLLATE "C" NOT NULL,
  session_id uuid NOT NULL,
  kind text NOT NULL,
  -- For a code: the redirect URI and the PKCE challenge.
  binding jsonb,
  -- A spent code or refresh token stays until it expires, so that its reuse is noticed.
  spent_at timestamptz(3),
  expires_at timestamptz(3) NOT NULL,
  PRIMARY KEY (org_id, digest),
  FOREIGN KEY (org_id, session_id) REFERENCES sessions ON DELETE CASCADE
);
CREATE INDEX oauth_tokens_by_session ON oauth_tokens (org_id, session_id);

CALL isolate_by_org('oauth_tokens');
CALL tie_to_org('oauth_tokens');
GRANT SELECT, INSERT, UPDATE, DELETE ON oauth_tokens TO skillhive_app;
CREATE POLICY sweep ON oauth_tokens TO skillhive_sweeper USING (true);
GRANT SELECT (expires_at), DELETE ON oauth_tokens TO skillhive_sweeper;
