-- A row outlives its member, so that a restore can repeat the deletion. It names them only by the
-- internal key, which is never given to anyone else.
CREATE TABLE pacer_deletions (
  member INTEGER PRIMARY KEY,
  requested_at INTEGER NOT NULL,
  -- NULL once there is nothing left to purge.
  purge_at INTEGER
) STRICT;
CREATE INDEX pacer_deletions_due ON pacer_deletions (purge_at) WHERE purge_at IS NOT NULL;
