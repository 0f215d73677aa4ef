-- Queue and history in one: waiting, then sending, then sent, dropped or dead.
CREATE TABLE pacer_outbox (
  key INTEGER PRIMARY KEY AUTOINCREMENT,
  -- Random and constant across attempts, so that a receiver can recognise a repeat.
  id TEXT NOT NULL,
  kind TEXT NOT NULL,
  channel TEXT NOT NULL,
  -- Messages of one route share a provider, and wait together when it is down.
  route TEXT NOT NULL,
  is_security INTEGER NOT NULL DEFAULT 0 CHECK (is_security IN (0, 1)),
  member INTEGER REFERENCES pacer_members,
  address TEXT,
  data TEXT,
  -- Sealed links and codes, erased when the message finishes.
  secrets BLOB,
  had_secrets INTEGER NOT NULL DEFAULT 0,
  dedup_key TEXT,
  state TEXT NOT NULL DEFAULT 'waiting',
  created_at INTEGER NOT NULL,
  due_at INTEGER NOT NULL,
  expires_at INTEGER,
  attempt INTEGER NOT NULL DEFAULT 0,
  -- Attempts that do not count against the maximum, such as those that found the route down.
  forgiven_attempts INTEGER NOT NULL DEFAULT 0,
  maximum_attempts INTEGER,
  -- Set by the first failure.
  retry_until INTEGER,
  owner TEXT,
  finished_at INTEGER,
  result TEXT
) STRICT;
CREATE INDEX pacer_outbox_waiting ON pacer_outbox (route, is_security, due_at)
  WHERE state = 'waiting';
CREATE INDEX pacer_outbox_expiring ON pacer_outbox (expires_at)
  WHERE state = 'waiting' AND expires_at IS NOT NULL;
CREATE INDEX pacer_outbox_owned ON pacer_outbox (owner) WHERE owner IS NOT NULL;
CREATE INDEX pacer_outbox_dead ON pacer_outbox (finished_at) WHERE state = 'dead';
-- Its NULL entries list the unfinished messages, oldest first.
CREATE INDEX pacer_outbox_finished ON pacer_outbox (finished_at);
CREATE INDEX pacer_outbox_by_member ON pacer_outbox (member) WHERE member IS NOT NULL;
CREATE UNIQUE INDEX pacer_outbox_once
  ON pacer_outbox (coalesce(member, 0), kind, dedup_key, route, coalesce(address, ''))
  WHERE dedup_key IS NOT NULL;

CREATE TABLE pacer_outbox_attempts (
  message INTEGER NOT NULL REFERENCES pacer_outbox,
  attempt INTEGER NOT NULL,
  at INTEGER NOT NULL,
  outcome TEXT NOT NULL,
  answer TEXT NOT NULL,
  PRIMARY KEY (message, attempt)
) STRICT, WITHOUT ROWID;

-- An answer may quote the address, so it goes when its message does.
CREATE TRIGGER pacer_outbox_forget_attempts AFTER DELETE ON pacer_outbox BEGIN
  DELETE FROM pacer_outbox_attempts WHERE message = old.key;
END;

-- Routes whose provider is down. One message at a time probes it, from probe_at on.
CREATE TABLE pacer_outbox_outages (
  route TEXT PRIMARY KEY,
  began_at INTEGER NOT NULL,
  probe_at INTEGER NOT NULL,
  -- Whether the provider asked for the wait, with Retry-After.
  is_requested INTEGER NOT NULL DEFAULT 0,
  failures INTEGER NOT NULL,
  reason TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- Addresses that bounced for good or opted out. Nothing more is sent to them.
CREATE TABLE pacer_suppressions (
  channel TEXT NOT NULL,
  address TEXT NOT NULL,
  member INTEGER REFERENCES pacer_members,
  at INTEGER NOT NULL,
  reason TEXT NOT NULL,
  PRIMARY KEY (channel, address)
) STRICT, WITHOUT ROWID;
CREATE INDEX pacer_suppressions_by_member ON pacer_suppressions (member) WHERE member IS NOT NULL;
