-- A report is a row of any inbox but those for tasks and messages. It may move a deadline, so
-- whoever settles a subject first looks for their reports.
CREATE INDEX pacer_arrivals_reports ON pacer_arrivals (rejected_at)
  WHERE rejected_at IS NULL AND inbox NOT IN ('tasks', 'messages');

-- A second subject whom an entry is about.
ALTER TABLE pacer_audit ADD COLUMN about INTEGER REFERENCES pacer_members;
CREATE INDEX pacer_audit_about ON pacer_audit (about) WHERE about IS NOT NULL;

CREATE INDEX pacer_set_aside_by_member ON pacer_set_aside (member) WHERE member IS NOT NULL;

-- The rows that a backfill has passed without being able to do them.
CREATE TABLE pacer_backfill_faults (
  backfill TEXT NOT NULL,
  item INTEGER NOT NULL,
  reason TEXT NOT NULL,
  PRIMARY KEY (item, backfill)
) STRICT, WITHOUT ROWID;

ALTER TABLE pacer_inbox_tasks ADD COLUMN action ANY;
-- A task does not start while a row that may move or cancel it waits.
CREATE INDEX pacer_tasks_reported ON pacer_inbox_tasks (CAST(unique_key AS TEXT))
  WHERE unique_key IS NOT NULL;

-- A sandbox's time, or else the real one, so that an app needs only the one query.
CREATE VIEW pacer_view_clock AS
SELECT coalesce((SELECT value FROM pacer_meta WHERE key = 'fake_now'),
    CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER)) AS now,
  coalesce((SELECT value FROM pacer_meta WHERE key = 'sandbox'), 0) AS is_sandbox;
