-- What admins have granted single members. A row goes when it expires; its events remain.
CREATE TABLE pacer_overrides (
  key INTEGER PRIMARY KEY AUTOINCREMENT,
  member INTEGER NOT NULL REFERENCES pacer_members,
  kind TEXT NOT NULL,
  -- NULL for an unlock.
  amount INTEGER,
  granted_at INTEGER NOT NULL,
  expires_at INTEGER NOT NULL
) STRICT;
CREATE INDEX pacer_overrides_due ON pacer_overrides (expires_at);
CREATE INDEX pacer_overrides_by_member ON pacer_overrides (member, expires_at);
