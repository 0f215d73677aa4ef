-- Each member's access to their active nutrition plan.
CREATE TABLE pacer_nutrition (
  member INTEGER PRIMARY KEY REFERENCES pacer_members,
  generated_at INTEGER NOT NULL,
  -- The plan is locked from then on. NULL while access is lasting.
  expires_at INTEGER,
  -- The same time, until the lock has been recorded.
  locks_at INTEGER
) STRICT;
CREATE INDEX pacer_nutrition_due ON pacer_nutrition (locks_at) WHERE locks_at IS NOT NULL;
