CREATE TABLE pacer_keys (
  name TEXT NOT NULL,
  role TEXT NOT NULL,
  digest BLOB NOT NULL UNIQUE,
  created_at INTEGER NOT NULL,
  revoked_at INTEGER
) STRICT;
CREATE UNIQUE INDEX pacer_keys_live ON pacer_keys (name) WHERE revoked_at IS NULL;

-- The answer given for each Idempotency-Key, so that a repeat gets the same one.
CREATE TABLE pacer_receipts (
  -- A digest of the caller, the path and the key.
  slot BLOB NOT NULL UNIQUE,
  request BLOB NOT NULL,
  member INTEGER REFERENCES pacer_members,
  at INTEGER NOT NULL,
  answer TEXT
) STRICT;
CREATE INDEX pacer_receipts_by_member ON pacer_receipts (member) WHERE member IS NOT NULL;
