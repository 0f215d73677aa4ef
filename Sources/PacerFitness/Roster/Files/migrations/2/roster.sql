-- The app's table that the members follow, if they do. It is kept here so that any process can
-- apply that table's changes, whatever its own settings.
CREATE TABLE pacer_member_table (
  one INTEGER PRIMARY KEY CHECK (one = 1),
  -- The settings as JSON, the process that brought them, and the table's fingerprint then.
  edition TEXT NOT NULL,
  owner TEXT NOT NULL,
  shape TEXT,
  -- Which column holds what, as JSON.
  map TEXT NOT NULL,
  -- A reconciliation that is under way, and the last key that it did.
  phase TEXT,
  last_key ANY
) STRICT;

-- Each row of that table that has been seen.
CREATE TABLE pacer_member_rows (
  key INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  -- Short digests of its values, which tell what the app has changed since.
  seen BLOB,
  -- Set once a reconciliation has not found it.
  is_missing INTEGER NOT NULL DEFAULT 0,
  -- The id of the member who has its address, or who is not yet the coach that it names.
  waits_for TEXT
) STRICT;
CREATE INDEX pacer_member_rows_waiting ON pacer_member_rows (waits_for) WHERE waits_for IS NOT NULL;
CREATE INDEX pacer_member_rows_missing ON pacer_member_rows (is_missing) WHERE is_missing = 1;

-- The members whose row has gone. It outlives a purge, and tells that their id is free again.
CREATE TABLE pacer_departures (
  member INTEGER PRIMARY KEY,
  -- Whether that was why they were deleted, so that the row's return undoes it.
  was_cause INTEGER NOT NULL
) STRICT;
