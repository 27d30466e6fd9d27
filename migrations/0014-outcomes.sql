-- The check for regressions finds its work here, so an idle sweep reads an empty index. A run leaves the
-- index alone unless it is its version's first since the last check.
CREATE INDEX version_outcomes_unchecked ON version_outcomes (org_id) WHERE unchecked;

CREATE POLICY sweep ON version_outcomes FOR SELECT TO skillhive_sweeper USING (true);
GRANT SELECT (org_id, unchecked) ON version_outcomes TO skillhive_sweeper;
