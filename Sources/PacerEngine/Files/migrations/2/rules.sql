-- Each rule file that was ever loaded. The row outlives the file, so that what has fired stays so.
CREATE TABLE pacer_rules (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  job TEXT NOT NULL UNIQUE,
  began_at INTEGER NOT NULL,
  -- A digest of the file that the deadlines follow, and the process that brought it.
  edition TEXT,
  owner TEXT,
  -- The table and column, and the key, that tell one firing from another; the table's fingerprint.
  source TEXT,
  keying TEXT,
  shape TEXT,
  -- The keys that set the times, and how often they have been edited.
  timing TEXT,
  revision INTEGER NOT NULL DEFAULT 0,
  -- The latest deadline that has fired, and where that stood when the source or key last changed.
  fired_through INTEGER,
  rebased_at INTEGER,
  rekeyed_at INTEGER,
  -- The last time at which its triggers were known to be in place.
  watched_at INTEGER NOT NULL,
  is_absent INTEGER NOT NULL DEFAULT 0,
  -- A comparison of the table with the deadlines that is under way.
  scan_phase TEXT,
  scan_key ANY,
  scan_since INTEGER
) STRICT;

-- The rows that have changed since their rule last looked. Triggers on the app's tables add them,
-- so nothing here may ever fail an insert: they pass over NULL keys, and use ON CONFLICT, which
-- unlike OR IGNORE is not overridden by the app's own OR ABORT.
CREATE TABLE pacer_rule_changes (
  rule INTEGER NOT NULL,
  key ANY NOT NULL,
  at INTEGER,
  -- The rules whose firing led to the change.
  chain ANY,
  PRIMARY KEY (rule, key)
) STRICT, WITHOUT ROWID;

-- One for each row and value of its column that is waiting, or has had a deadline.
CREATE TABLE pacer_rule_deadlines (
  id INTEGER PRIMARY KEY,
  rule INTEGER NOT NULL,
  key ANY NOT NULL,
  -- NULL for a row that could never be read, or that the rule itself deleted.
  value INTEGER,
  member INTEGER REFERENCES pacer_members,
  -- The id that the row gives, for as long as no member has it.
  stranger TEXT,
  due_at INTEGER,
  is_aside INTEGER NOT NULL DEFAULT 0,
  -- The repeat that comes next, and the Every= or Schedule= that numbers it.
  turn INTEGER NOT NULL,
  rhythm TEXT,
  revision INTEGER NOT NULL,
  chain TEXT,
  -- What became of its latest deadline.
  outcome TEXT,
  settled_for INTEGER,
  settled_at INTEGER,
  firings INTEGER NOT NULL DEFAULT 0,
  -- When the row went, or took another value.
  left_at INTEGER
) STRICT;

CREATE INDEX pacer_rule_deadlines_by_key ON pacer_rule_deadlines (rule, key, left_at);
CREATE INDEX pacer_rule_deadlines_by_former_value ON pacer_rule_deadlines (rule, key, value)
  WHERE left_at IS NOT NULL;
CREATE INDEX pacer_rule_deadlines_waiting ON pacer_rule_deadlines (rule, due_at)
  WHERE due_at IS NOT NULL AND is_aside = 0;
CREATE INDEX pacer_rule_deadlines_by_member ON pacer_rule_deadlines (member)
  WHERE member IS NOT NULL;
CREATE INDEX pacer_rule_deadlines_by_stranger ON pacer_rule_deadlines (stranger)
  WHERE stranger IS NOT NULL;
CREATE INDEX pacer_rule_deadlines_oldest ON pacer_rule_deadlines (left_at)
  WHERE left_at IS NOT NULL;

-- A wrong column can set aside every row of a table.
CREATE INDEX pacer_set_aside_by_job ON pacer_set_aside (job);

-- A row that is released is looked at again.
CREATE TRIGGER pacer_set_aside_release AFTER DELETE ON pacer_set_aside
WHEN old.source = 'pacer_rule_deadlines' BEGIN
  INSERT INTO pacer_rule_changes (rule, key)
  SELECT rule, key FROM pacer_rule_deadlines WHERE id = old.item AND is_aside
  ON CONFLICT DO NOTHING;
END;

-- Whose row a rule's task is about.
ALTER TABLE pacer_runs ADD COLUMN member INTEGER REFERENCES pacer_members;
CREATE INDEX pacer_runs_by_member ON pacer_runs (member) WHERE member IS NOT NULL;
