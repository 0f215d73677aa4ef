-- The local date and time say which reminder is next; due_at is that moment in the member's zone.
CREATE TABLE pacer_reminders (
  member INTEGER NOT NULL REFERENCES pacer_members,
  kind TEXT NOT NULL,
  schedule TEXT NOT NULL,
  next_on TEXT NOT NULL,
  next_time TEXT NOT NULL,
  due_at INTEGER,
  UNIQUE (member, kind)
) STRICT;
CREATE INDEX pacer_reminders_due ON pacer_reminders (due_at) WHERE due_at IS NOT NULL;

-- Streaks and badges keep their own counts, so they outlive the activity log.
CREATE TABLE pacer_streaks (
  member INTEGER NOT NULL REFERENCES pacer_members,
  kind TEXT NOT NULL,
  total INTEGER NOT NULL DEFAULT 1,
  best INTEGER NOT NULL DEFAULT 0,
  -- The next local day to be judged, or the one that broke the streak.
  check_on TEXT NOT NULL,
  -- The end of that day. NULL once the streak is broken.
  check_at INTEGER,
  UNIQUE (member, kind)
) STRICT;
CREATE INDEX pacer_streaks_due ON pacer_streaks (check_at) WHERE check_at IS NOT NULL;

-- The recent local days with something logged, and how long the streak was on each.
CREATE TABLE pacer_streak_days (
  member INTEGER NOT NULL REFERENCES pacer_members,
  kind TEXT NOT NULL,
  day TEXT NOT NULL,
  length INTEGER NOT NULL,
  PRIMARY KEY (member, kind, day)
) STRICT, WITHOUT ROWID;

CREATE TABLE pacer_badges (
  member INTEGER NOT NULL REFERENCES pacer_members,
  badge TEXT NOT NULL,
  awarded_at INTEGER NOT NULL,
  PRIMARY KEY (member, badge)
) STRICT, WITHOUT ROWID;

CREATE TABLE pacer_summaries (
  member INTEGER PRIMARY KEY REFERENCES pacer_members,
  last_logged_at INTEGER NOT NULL,
  -- The first local date whose summary has not been sent.
  send_on TEXT NOT NULL,
  -- NULL while the member logs nothing.
  due_at INTEGER
) STRICT;
CREATE INDEX pacer_summaries_due ON pacer_summaries (due_at) WHERE due_at IS NOT NULL;
