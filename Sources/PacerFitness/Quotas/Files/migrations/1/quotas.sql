-- Each member's running period.
CREATE TABLE pacer_quotas (
  member INTEGER PRIMARY KEY REFERENCES pacer_members,
  anchor TEXT NOT NULL,
  anchor_day INTEGER NOT NULL,
  starts_at INTEGER NOT NULL,
  ends_at INTEGER NOT NULL,
  -- The zone whose midnight ends_at is, which the member may since have left. NULL for UTC.
  ends_zone TEXT,
  messages INTEGER NOT NULL DEFAULT 0,
  calls INTEGER NOT NULL DEFAULT 0,
  warned INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX pacer_quotas_due ON pacer_quotas (ends_at);

CREATE TABLE pacer_quota_history (
  member INTEGER NOT NULL REFERENCES pacer_members,
  starts_at INTEGER NOT NULL,
  ends_at INTEGER NOT NULL,
  messages INTEGER NOT NULL,
  calls INTEGER NOT NULL,
  PRIMARY KEY (member, starts_at)
) STRICT, WITHOUT ROWID;

-- The answer given for each idempotency key, so that a repeat gets the same one.
CREATE TABLE pacer_usage_receipts (
  member INTEGER NOT NULL REFERENCES pacer_members,
  key TEXT NOT NULL,
  kind TEXT NOT NULL,
  at INTEGER NOT NULL,
  receipt TEXT NOT NULL,
  UNIQUE (member, key)
) STRICT;
