-- Instants are Unix milliseconds. REFERENCES clauses are not enforced, which would slow every
-- batch; they say what belongs to a member, and let a check find orphans.

CREATE TABLE pacer_jobs (
  name TEXT PRIMARY KEY,
  paused INTEGER NOT NULL DEFAULT 0,
  -- The schedule and zone that cursor_at was last advanced under.
  timetable TEXT,
  -- Every scheduled instant up to this one has been dealt with.
  cursor_at INTEGER
) STRICT, WITHOUT ROWID;

-- History and queue in one: a run waits as 'queued' until run_at.
CREATE TABLE pacer_runs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  job TEXT NOT NULL,
  trigger TEXT NOT NULL,
  state TEXT NOT NULL,
  scheduled_at INTEGER NOT NULL,
  run_at INTEGER,
  started_at INTEGER,
  finished_at INTEGER,
  attempt INTEGER NOT NULL DEFAULT 0,
  -- Attempts before an admin's retry, which do not count against the job's limit.
  forgiven_attempts INTEGER NOT NULL DEFAULT 0,
  items INTEGER,
  result TEXT,
  payload TEXT,
  unique_key TEXT,
  -- The process that holds the run, or for which it is reserved; and its command's leader.
  owner TEXT,
  child TEXT,
  cancel_reason TEXT
) STRICT;
CREATE INDEX pacer_runs_by_job ON pacer_runs (job);
CREATE INDEX pacer_runs_queued ON pacer_runs (job, run_at) WHERE state = 'queued';
CREATE INDEX pacer_runs_owned ON pacer_runs (job) WHERE owner IS NOT NULL;
CREATE INDEX pacer_runs_finished ON pacer_runs (finished_at) WHERE finished_at IS NOT NULL;
CREATE UNIQUE INDEX pacer_runs_once ON pacer_runs (job, scheduled_at)
  WHERE trigger IN ('schedule', 'backfill');
CREATE UNIQUE INDEX pacer_runs_unique ON pacer_runs (job, unique_key) WHERE unique_key IS NOT NULL;

CREATE TABLE pacer_run_attempts (
  run INTEGER NOT NULL REFERENCES pacer_runs,
  attempt INTEGER NOT NULL,
  started_at INTEGER NOT NULL,
  finished_at INTEGER NOT NULL,
  state TEXT NOT NULL,
  result TEXT NOT NULL,
  exit_status INTEGER,
  output TEXT NOT NULL,
  PRIMARY KEY (run, attempt)
) STRICT;

CREATE TABLE pacer_events (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  type TEXT NOT NULL,
  member INTEGER REFERENCES pacer_members,
  due_at INTEGER NOT NULL,
  at INTEGER NOT NULL,
  data TEXT NOT NULL
) STRICT;
CREATE INDEX pacer_events_by_member ON pacer_events (member);

-- Rows that a rule could not settle. Moving the row's deadline brings it back.
CREATE TABLE pacer_set_aside (
  source TEXT NOT NULL,
  item INTEGER NOT NULL,
  due_at INTEGER NOT NULL,
  job TEXT NOT NULL,
  member INTEGER REFERENCES pacer_members,
  at INTEGER NOT NULL,
  reason TEXT NOT NULL,
  PRIMARY KEY (source, item, due_at)
) STRICT, WITHOUT ROWID;

CREATE TABLE pacer_audit (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  at INTEGER NOT NULL,
  actor TEXT NOT NULL,
  action TEXT NOT NULL,
  subject TEXT NOT NULL,
  member INTEGER REFERENCES pacer_members,
  before TEXT,
  after TEXT
) STRICT;
CREATE INDEX pacer_audit_by_member ON pacer_audit (member) WHERE member IS NOT NULL;
