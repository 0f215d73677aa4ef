-- The [Subscriber] sections that this store has seen.
CREATE TABLE pacer_subscribers (
  route TEXT PRIMARY KEY,
  -- Events up to this one are in the outbox, or were not wanted.
  last_event INTEGER NOT NULL,
  -- Set when the endpoint answers 410, and cleared by an admin.
  disabled_at INTEGER
) STRICT, WITHOUT ROWID;
