-- Attempts in a row that were interrupted, and how many of those by the death of their process.
ALTER TABLE pacer_runs ADD COLUMN interruptions INTEGER NOT NULL DEFAULT 0;
ALTER TABLE pacer_runs ADD COLUMN deaths INTEGER NOT NULL DEFAULT 0;
-- Whether the attempt under way may have done something that no rollback takes back.
ALTER TABLE pacer_runs ADD COLUMN has_effects INTEGER NOT NULL DEFAULT 1;
-- What would follow that attempt's failure, for a process that lacks the job's file. NULL: no retry.
ALTER TABLE pacer_runs ADD COLUMN retry_delay INTEGER;
-- The reading of the clock that run_at was reckoned from. NULL if a time was named.
ALTER TABLE pacer_runs ADD COLUMN timed_at INTEGER;
CREATE INDEX pacer_runs_interrupted ON pacer_runs (job)
  WHERE state = 'queued' AND interruptions > 0;

-- The runs that are going are found without reading those that a backfill has reserved.
DROP INDEX pacer_runs_owned;
CREATE INDEX pacer_runs_owned ON pacer_runs (state, job) WHERE owner IS NOT NULL;

-- When a scheduler found the job removed, disabled or without its schedule.
ALTER TABLE pacer_jobs ADD COLUMN absent_since INTEGER;
