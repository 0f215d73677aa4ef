-- When staff took the deletion back. Its purge_at is then NULL.
ALTER TABLE pacer_deletions ADD COLUMN undone_at INTEGER;

-- A member's calls and ratings outlive their coach. Lifting NOT NULL changes no stored row, and
-- SQLite documents this way of doing it, which spares copying the tables.
PRAGMA writable_schema = ON;
UPDATE sqlite_schema SET sql = replace(sql, 'coach INTEGER NOT NULL', 'coach INTEGER')
WHERE type = 'table' AND name IN ('pacer_bookings', 'pacer_rating_prompts', 'pacer_ratings');
PRAGMA writable_schema = RESET;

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
INSERT INTO pacer_meta SELECT 'has_unlisted_mail', 1 FROM pacer_members LIMIT 1;

-- A second member whom an entry is about, such as the coach of a hidden rating.
ALTER TABLE pacer_audit ADD COLUMN about INTEGER REFERENCES pacer_members;
UPDATE pacer_audit SET (member, about) =
  (SELECT member, coach FROM pacer_ratings WHERE prompt = CAST(subject AS INTEGER))
WHERE action = 'rating.hide';
CREATE INDEX pacer_audit_about ON pacer_audit (about) WHERE about IS NOT NULL;
UPDATE pacer_audit SET actor =
  'admin#' || coalesce((SELECT key FROM pacer_members WHERE id = substr(actor, 7)), 0)
WHERE actor GLOB 'admin:*';

-- The answer that added a member is theirs, and goes if they have gone.
UPDATE pacer_receipts
SET member = (SELECT key FROM pacer_members WHERE id = json_extract(answer, '$.id'))
WHERE member IS NULL AND json_valid(answer) AND json_type(answer, '$.joined_at') IS NOT NULL;
DELETE FROM pacer_receipts
WHERE member IS NULL AND json_valid(answer) AND json_type(answer, '$.joined_at') IS NOT NULL;

-- A purge finds by these the rows that name its member. DataMap repeats them to the letter.
CREATE INDEX pacer_set_aside_by_member ON pacer_set_aside (member) WHERE member IS NOT NULL;
CREATE INDEX pacer_outbox_by_address ON pacer_outbox (address)
  WHERE member IS NULL AND channel != 'webhook';
CREATE INDEX pacer_outbox_naming_member ON pacer_outbox (CAST(json_extract(data, '$.member') AS TEXT))
  WHERE instr(data, '"member"') AND json_valid(data);
CREATE INDEX pacer_outbox_naming_coach ON pacer_outbox (CAST(json_extract(data, '$.coach') AS TEXT))
  WHERE instr(data, '"coach"') AND json_valid(data);
CREATE INDEX pacer_outbox_event_naming_coach ON pacer_outbox (CAST(json_extract(data, '$.data.coach') AS TEXT))
  WHERE instr(data, '"coach"') AND json_valid(data);
CREATE INDEX pacer_events_naming_coach ON pacer_events (CAST(json_extract(data, '$.coach') AS TEXT))
  WHERE instr(data, '"coach"') AND json_valid(data);
CREATE INDEX pacer_receipts_naming_coach ON pacer_receipts (CAST(json_extract(answer, '$.coach') AS TEXT))
  WHERE instr(answer, '"coach"') AND json_valid(answer);
CREATE INDEX pacer_runs_naming_member ON pacer_runs (CAST(json_extract(payload, '$.member') AS TEXT))
  WHERE instr(payload, '"member"') AND json_valid(payload);
CREATE INDEX pacer_runs_naming_email ON pacer_runs
  (lower(trim(CAST(json_extract(payload, '$.email') AS TEXT))))
  WHERE instr(payload, '"email"') AND json_valid(payload);
CREATE INDEX pacer_runs_naming_phone ON pacer_runs
  ('+' || ltrim(replace(replace(replace(replace(replace(
    CAST(json_extract(payload, '$.phone') AS TEXT), ' ', ''), '-', ''), '(', ''), ')', ''), '.', ''), '+0'))
  WHERE instr(payload, '"phone"') AND json_valid(payload);
CREATE INDEX pacer_receipts_naming_member ON pacer_receipts
  (CAST(json_extract(answer, '$.payload.member') AS TEXT))
  WHERE instr(answer, '"payload"') AND json_valid(answer);
CREATE INDEX pacer_receipts_naming_email ON pacer_receipts
  (lower(trim(CAST(json_extract(answer, '$.payload.email') AS TEXT))))
  WHERE instr(answer, '"payload"') AND json_valid(answer);
CREATE INDEX pacer_receipts_naming_phone ON pacer_receipts
  ('+' || ltrim(replace(replace(replace(replace(replace(
    CAST(json_extract(answer, '$.payload.phone') AS TEXT), ' ', ''), '-', ''), '(', ''), ')', ''), '.', ''), '+0'))
  WHERE instr(answer, '"payload"') AND json_valid(answer);
