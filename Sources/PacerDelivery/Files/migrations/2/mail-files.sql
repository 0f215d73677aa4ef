-- Whose each file in the mail folder is, since it outlives its row in the outbox.
CREATE TABLE pacer_mail_files (
  id TEXT NOT NULL UNIQUE,
  member INTEGER REFERENCES pacer_members,
  -- NULL once the file is to be removed.
  address TEXT,
  -- The id of another member whom it is about.
  about TEXT
) STRICT;
CREATE INDEX pacer_mail_files_by_member ON pacer_mail_files (member) WHERE member IS NOT NULL;
CREATE INDEX pacer_mail_files_by_address ON pacer_mail_files (address) WHERE member IS NULL;
CREATE INDEX pacer_mail_files_about ON pacer_mail_files (about) WHERE about IS NOT NULL;
INSERT OR IGNORE INTO pacer_mail_files
SELECT id, member, coalesce(address, ''), CAST(iif(json_valid(data),
  coalesce(json_extract(data, '$.coach'), json_extract(data, '$.member')), NULL) AS TEXT)
FROM pacer_outbox WHERE result GLOB 'written to *';
