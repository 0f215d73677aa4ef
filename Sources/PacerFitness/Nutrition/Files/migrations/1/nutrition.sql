-- Each member's access to their active nutrition plan.
CREATE TABLE pacer_nutrition (
  member INTEGER PRIMARY KEY REFERENCES pacer_members,
  generated_at INTEGER NOT NULL,
  -- The plan is locked from then on. NULL while access is lasting.
  expires_at INTEGER,
  -- The same time, until the lock has been recorded.
  locks_at INTEGER,
  warns_at INTEGER
) STRICT;
CREATE INDEX pacer_nutrition_due ON pacer_nutrition (locks_at) WHERE locks_at IS NOT NULL;
CREATE INDEX pacer_nutrition_warning ON pacer_nutrition (warns_at) WHERE warns_at IS NOT NULL;

CREATE TABLE pacer_nutrition_plans (
  id INTEGER PRIMARY KEY,
  member INTEGER NOT NULL REFERENCES pacer_members,
  starts_at INTEGER NOT NULL,
  -- The same time, while a coach's plan waits for it.
  publish_at INTEGER,
  -- 'intake', 'general' or 'coach'.
  basis TEXT NOT NULL,
  calories INTEGER NOT NULL,
  protein INTEGER NOT NULL,
  carbs INTEGER NOT NULL,
  fat INTEGER NOT NULL,
  note TEXT
) STRICT;
CREATE INDEX pacer_nutrition_plans_by_member ON pacer_nutrition_plans (member);
CREATE INDEX pacer_nutrition_plans_due ON pacer_nutrition_plans (publish_at)
  WHERE publish_at IS NOT NULL;
