-- The end of a pause by name; NULL for none. A pause of all jobs is kept in pacer_meta, so that its
-- end does not resume a job that was paused for a reason of its own.
ALTER TABLE pacer_jobs ADD COLUMN paused_until INTEGER;
-- Whether the job was resumed during that one.
ALTER TABLE pacer_jobs ADD COLUMN is_spared INTEGER NOT NULL DEFAULT 0;
CREATE INDEX pacer_jobs_paused ON pacer_jobs (name) WHERE paused = 1 OR is_spared = 1;
-- The boot for which @reboot has been dealt with.
ALTER TABLE pacer_jobs ADD COLUMN boot_id TEXT;

-- The names that the attempt under way holds, with spaces between; and whether it is past WarnAfter.
ALTER TABLE pacer_runs ADD COLUMN locks TEXT;
ALTER TABLE pacer_runs ADD COLUMN is_slow INTEGER NOT NULL DEFAULT 0;

-- What has to outlast the run history, since a monthly job's last run may have left that.
CREATE TABLE pacer_job_health (
  job TEXT PRIMARY KEY,
  succeeded_at INTEGER,
  -- How long its last attempt to succeed or fail took.
  took INTEGER,
  -- From when StaleAfter counts, until there is a success.
  watched_since INTEGER,
  -- When its last recovery was told, and when the next is to be.
  recovered_at INTEGER,
  recovers_at INTEGER,
  log_bytes INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;
CREATE INDEX pacer_job_health_recovering ON pacer_job_health (recovers_at)
  WHERE recovers_at IS NOT NULL;
CREATE INDEX pacer_job_health_logs ON pacer_job_health (log_bytes) WHERE log_bytes > 0;
INSERT INTO pacer_job_health (job, succeeded_at, took)
SELECT job, max(finished_at), finished_at - started_at FROM pacer_runs
WHERE state = 'succeeded' AND trigger != 'deadline' GROUP BY job;

-- What has gone wrong with a job since it last recovered.
CREATE TABLE pacer_job_troubles (
  job TEXT NOT NULL,
  trouble TEXT NOT NULL,
  -- The run that showed it, if any.
  run INTEGER,
  told_at INTEGER NOT NULL,
  PRIMARY KEY (job, trouble)
) STRICT, WITHOUT ROWID;

-- How each job that another's AfterAll names has ended since that one last started.
CREATE TABLE pacer_job_rounds (
  job TEXT NOT NULL,
  earlier TEXT NOT NULL,
  scheduled_at INTEGER NOT NULL,
  succeeded INTEGER NOT NULL,
  PRIMARY KEY (job, earlier)
) STRICT, WITHOUT ROWID;

-- The finished attempts that have a log file.
CREATE TABLE pacer_run_logs (
  run INTEGER NOT NULL,
  attempt INTEGER NOT NULL,
  job TEXT NOT NULL,
  bytes INTEGER NOT NULL,
  finished_at INTEGER NOT NULL,
  PRIMARY KEY (run, attempt)
) STRICT, WITHOUT ROWID;
CREATE INDEX pacer_run_logs_by_age ON pacer_run_logs (finished_at);
CREATE INDEX pacer_run_logs_by_job ON pacer_run_logs (job, finished_at);
-- The log of a run that is deleted, as in a purge, counts as old, and so goes at once.
CREATE TRIGGER pacer_run_logs_follow AFTER DELETE ON pacer_runs BEGIN
  UPDATE pacer_run_logs SET finished_at = 0 WHERE run = old.id;
END;
