-- One row for each signed-in device. Revoking deletes it, but idling does not, so that its token
-- can still be told from one that was never valid.
CREATE TABLE pacer_sessions (
  key INTEGER PRIMARY KEY AUTOINCREMENT,
  member INTEGER NOT NULL REFERENCES pacer_members,
  digest BLOB NOT NULL UNIQUE,
  device TEXT,
  client TEXT,
  must_change_password INTEGER NOT NULL,
  signed_in_at INTEGER NOT NULL,
  last_active_at INTEGER NOT NULL,
  -- NULL once it has expired.
  expires_at INTEGER,
  -- Of the part that all its refresh tokens share, and of the newest one in full.
  family_digest BLOB,
  refresh_digest BLOB,
  refresh_until INTEGER,
  -- NULL until it has expired.
  forget_at INTEGER
) STRICT;
CREATE INDEX pacer_sessions_due ON pacer_sessions (expires_at) WHERE expires_at IS NOT NULL;
CREATE INDEX pacer_sessions_spent ON pacer_sessions (forget_at) WHERE forget_at IS NOT NULL;
CREATE INDEX pacer_sessions_by_member ON pacer_sessions (member);
CREATE UNIQUE INDEX pacer_sessions_by_family ON pacer_sessions (family_digest)
  WHERE family_digest IS NOT NULL;

-- Each member's last few.
CREATE TABLE pacer_sign_ins (
  key INTEGER PRIMARY KEY,
  member INTEGER NOT NULL REFERENCES pacer_members,
  at INTEGER NOT NULL,
  method TEXT NOT NULL,
  device TEXT,
  client TEXT
) STRICT;
CREATE INDEX pacer_sign_ins_by_member ON pacer_sign_ins (member);

CREATE TABLE pacer_identities (
  member INTEGER NOT NULL REFERENCES pacer_members,
  provider TEXT NOT NULL,
  -- Of the provider's id for the person.
  digest BLOB NOT NULL,
  linked_at INTEGER NOT NULL,
  UNIQUE (member, provider),
  UNIQUE (provider, digest)
) STRICT;

-- The end of each minute in which a sign-in failed, until it has been looked at.
CREATE TABLE pacer_security_scans (due_at INTEGER PRIMARY KEY) STRICT;

-- What admins have been told of, by its keyed digest, for as long as it goes on.
CREATE TABLE pacer_suspicions (digest BLOB NOT NULL UNIQUE, known_until INTEGER NOT NULL) STRICT;
