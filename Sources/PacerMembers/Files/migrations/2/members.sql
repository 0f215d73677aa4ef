-- All that the engine and delivery know of members.
CREATE VIEW pacer_subjects AS SELECT key, id, zone FROM pacer_members;

-- Emails and phones that were once the member's own. A purge needs them.
CREATE TABLE pacer_former_addresses (
  member INTEGER NOT NULL REFERENCES pacer_members,
  address TEXT NOT NULL,
  PRIMARY KEY (member, address)
) STRICT, WITHOUT ROWID;

UPDATE pacer_audit SET actor =
  'admin#' || coalesce((SELECT key FROM pacer_members WHERE id = substr(actor, 7)), 0)
WHERE actor GLOB 'admin:*';

-- When each kind of refusal may next be recorded as an event, for the members who have met it.
CREATE TABLE pacer_refusals (
  member INTEGER NOT NULL REFERENCES pacer_members,
  occasion TEXT NOT NULL,
  quiet_until INTEGER NOT NULL,
  PRIMARY KEY (member, occasion)
) STRICT, WITHOUT ROWID;

-- Kept apart from status, so that a suspension outlasts a wait for a guardian or an undone deletion.
ALTER TABLE pacer_members ADD COLUMN suspended_at INTEGER;
