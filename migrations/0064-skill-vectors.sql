-- The vectors of the passages of each skill that an org may serve. Workers make them again if they are lost.
CREATE TABLE skill_vectors (
  org_id uuid NOT NULL,
  -- The model, and the version of the way in which skills are cut into passages.
  recipe text COLLATE "C" NOT NULL,
  -- The skill's digest and key.
  id text COLLATE "C" NOT NULL,
  dimensions integer NOT NULL CHECK (dimensions > 0),
  -- 32-bit floats, one vector after another.
  vectors bytea NOT NULL,
  stored_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  PRIMARY KEY (org_id, recipe, id)
);

-- They do not compress.
ALTER TABLE skill_vectors ALTER vectors SET STORAGE EXTERNAL;

CALL isolate_by_org('skill_vectors');
CALL tie_to_org('skill_vectors');
GRANT SELECT, INSERT, DELETE ON skill_vectors TO skillhive_app;
