-- When each agent's last scheduled pass ended. Most passes find nothing, so this is not in the log.
CREATE TABLE synthesis_passes (
  org_id uuid NOT NULL,
  -- The id of the agent's watermark stream, and not its name, which can be erased.
  watermark text COLLATE "C" NOT NULL,
  ended_at timestamptz(3) NOT NULL,
  PRIMARY KEY (org_id, watermark)
);

CALL isolate_by_org('synthesis_passes');
GRANT SELECT, INSERT, UPDATE ON synthesis_passes TO skillhive_app;
