CREATE TABLE pacer_accounts (
  member INTEGER PRIMARY KEY REFERENCES pacer_members,
  password_hash TEXT,
  -- Set while the password is one that an admin issued.
  temporary_until INTEGER,
  -- Of the hash last imported, so that importing the same list again undoes no later change.
  imported_digest BLOB,
  first_sign_in_at INTEGER,
  last_sign_in_at INTEGER,
  -- They signed up themselves, and have yet to prove their address.
  is_unverified INTEGER NOT NULL DEFAULT 0
) STRICT;

-- Failed sign-ins and requests for links. The subject is a member's key, or the keyed digest of an
-- address that belongs to nobody.
CREATE TABLE pacer_attempts (
  subject TEXT NOT NULL,
  kind TEXT NOT NULL,
  member INTEGER REFERENCES pacer_members,
  client TEXT,
  at INTEGER NOT NULL,
  -- Until then it counts towards a limit. Afterwards it is only evidence.
  counts_until INTEGER NOT NULL,
  forget_at INTEGER NOT NULL
) STRICT;
CREATE INDEX pacer_attempts_counting ON pacer_attempts (subject, kind, counts_until);
CREATE INDEX pacer_attempts_by_time ON pacer_attempts (at);
CREATE INDEX pacer_attempts_due ON pacer_attempts (forget_at);
CREATE INDEX pacer_attempts_by_member ON pacer_attempts (member) WHERE member IS NOT NULL;

-- Each way of signing in locks by itself.
CREATE TABLE pacer_lockouts (
  subject TEXT NOT NULL,
  method TEXT NOT NULL,
  member INTEGER REFERENCES pacer_members,
  locked_at INTEGER NOT NULL,
  locked_until INTEGER NOT NULL,
  UNIQUE (subject, method)
) STRICT;
CREATE INDEX pacer_lockouts_due ON pacer_lockouts (locked_until);
CREATE INDEX pacer_lockouts_by_member ON pacer_lockouts (member) WHERE member IS NOT NULL;

CREATE TABLE pacer_tokens (
  key INTEGER PRIMARY KEY AUTOINCREMENT,
  member INTEGER NOT NULL REFERENCES pacer_members,
  purpose TEXT NOT NULL,
  digest BLOB NOT NULL UNIQUE,
  created_at INTEGER NOT NULL,
  -- Using or voiding a token brings this forward to that moment, and sets the ending.
  ends_at INTEGER NOT NULL,
  ending TEXT NOT NULL DEFAULT 'expired'
) STRICT;
CREATE INDEX pacer_tokens_due ON pacer_tokens (ends_at);
CREATE INDEX pacer_tokens_by_member ON pacer_tokens (member);
