-- NULL is a question not yet answered.
CREATE TABLE pacer_intakes (
  member INTEGER PRIMARY KEY REFERENCES pacer_members,
  gender TEXT,
  goal TEXT,
  location TEXT,
  age INTEGER,
  weight_kg REAL,
  height_cm REAL,
  experience TEXT,
  days INTEGER,
  -- Separated by commas; empty for none.
  injuries TEXT,
  activity TEXT
) STRICT;

-- A week of workouts, written out in full and never changed, so that it outlives its template.
-- All plans with the same content share one row.
CREATE TABLE pacer_routines (
  key INTEGER PRIMARY KEY,
  digest BLOB NOT NULL UNIQUE,
  -- Set only for one that a coach wrote, which is that member's own data.
  member INTEGER REFERENCES pacer_members,
  kind TEXT NOT NULL,
  title TEXT NOT NULL,
  -- NULL for one that a coach wrote.
  template TEXT,
  version INTEGER,
  workouts TEXT NOT NULL,
  weekly_sets TEXT NOT NULL,
  flagged INTEGER NOT NULL
) STRICT;
CREATE INDEX pacer_routines_by_member ON pacer_routines (member) WHERE member IS NOT NULL;

-- Every plan a member has had. The highest number is the current one.
CREATE TABLE pacer_plans (
  member INTEGER NOT NULL REFERENCES pacer_members,
  number INTEGER NOT NULL,
  -- A key of pacer_routines. As a foreign key it would make each purge scan this table.
  routine INTEGER NOT NULL,
  level INTEGER NOT NULL,
  starts_on TEXT NOT NULL,
  starts_at INTEGER NOT NULL,
  planned INTEGER NOT NULL,
  PRIMARY KEY (member, number)
) STRICT, WITHOUT ROWID;

-- The local date keeps the rhythm; refresh_at is its first instant in refresh_zone.
CREATE TABLE pacer_plan_rhythms (
  member INTEGER PRIMARY KEY REFERENCES pacer_members,
  refresh_on TEXT NOT NULL,
  refresh_zone TEXT NOT NULL,
  -- NULL while the member is away.
  refresh_at INTEGER
) STRICT;
CREATE INDEX pacer_plan_rhythms_due ON pacer_plan_rhythms (refresh_at) WHERE refresh_at IS NOT NULL;

-- Members whose answers or tier have changed since their plan was made.
CREATE TABLE pacer_plan_requests (
  member INTEGER PRIMARY KEY REFERENCES pacer_members,
  due_at INTEGER NOT NULL
) STRICT;
CREATE INDEX pacer_plan_requests_due ON pacer_plan_requests (due_at);

-- Swaps and locks. A slot is named after the exercise that the template has there.
CREATE TABLE pacer_plan_slots (
  member INTEGER NOT NULL REFERENCES pacer_members,
  slot TEXT NOT NULL,
  swap TEXT,
  locked INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (member, slot)
) STRICT, WITHOUT ROWID;

-- Plans as coaches wrote them: for each member, at most one that runs and one that waits.
CREATE TABLE pacer_coach_plans (
  key INTEGER PRIMARY KEY,
  member INTEGER NOT NULL REFERENCES pacer_members,
  plan TEXT NOT NULL,
  -- NULL for the one that runs.
  publish_at INTEGER
) STRICT;
CREATE UNIQUE INDEX pacer_coach_plans_by_member ON pacer_coach_plans (member, publish_at IS NULL);
CREATE INDEX pacer_coach_plans_due ON pacer_coach_plans (publish_at) WHERE publish_at IS NOT NULL;

-- What members did, such as workouts and meals. The app's id makes a repeated report harmless.
CREATE TABLE pacer_activity_log (
  member INTEGER NOT NULL REFERENCES pacer_members,
  kind TEXT NOT NULL,
  id TEXT NOT NULL,
  at INTEGER NOT NULL,
  data TEXT,
  UNIQUE (member, kind, id)
) STRICT;
CREATE INDEX pacer_activity_log_by_time ON pacer_activity_log (member, kind, at);
