-- A row outlives its member, so that a restore can repeat the deletion. It names them only by the
-- internal key, which is never given to anyone else, and by keyed digests.
CREATE TABLE pacer_deletions (
  member INTEGER PRIMARY KEY,
  requested_at INTEGER NOT NULL,
  -- NULL once there is nothing left to purge.
  purge_at INTEGER,
  purged_at INTEGER,
  reference TEXT,
  id_digest BLOB,
  -- Digests of addresses and message ids, from the purge until the files are cleared too.
  leftovers TEXT
) STRICT;
CREATE INDEX pacer_deletions_due ON pacer_deletions (purge_at) WHERE purge_at IS NOT NULL;
CREATE INDEX pacer_deletions_by_reference ON pacer_deletions (reference);
CREATE INDEX pacer_deletions_by_id ON pacer_deletions (id_digest);
CREATE INDEX pacer_deletions_uncleared ON pacer_deletions (purged_at) WHERE leftovers IS NOT NULL;

CREATE TABLE pacer_consents (
  member INTEGER NOT NULL REFERENCES pacer_members,
  document TEXT NOT NULL,
  version TEXT NOT NULL,
  given_by TEXT NOT NULL,
  at INTEGER NOT NULL,
  UNIQUE (member, document, version, given_by)
) STRICT;

CREATE TABLE pacer_ages (
  member INTEGER PRIMARY KEY REFERENCES pacer_members,
  birth_date TEXT NOT NULL,
  region TEXT,
  guardian_email TEXT,
  -- NULL unless they are waiting for a guardian.
  of_age_at INTEGER
) STRICT;
CREATE INDEX pacer_ages_due ON pacer_ages (of_age_at) WHERE of_age_at IS NOT NULL;
CREATE INDEX pacer_ages_by_guardian ON pacer_ages (guardian_email) WHERE guardian_email IS NOT NULL;
