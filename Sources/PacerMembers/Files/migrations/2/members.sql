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
