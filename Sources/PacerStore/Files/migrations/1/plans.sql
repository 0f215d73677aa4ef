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
  kind TEXT NOT NULL,
  title TEXT NOT NULL,
  -- NULL for one that a coach wrote.
  template TEXT,
  version INTEGER,
  workouts TEXT NOT NULL
) STRICT;

-- Every plan a member has had. The highest number is the current one.
CREATE TABLE pacer_plans (
  member INTEGER NOT NULL REFERENCES pacer_members,
  number INTEGER NOT NULL,
  routine INTEGER NOT NULL REFERENCES pacer_routines,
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
