-- The answer that added a member is theirs, and goes if they have gone.
UPDATE pacer_receipts
SET member = (SELECT key FROM pacer_members WHERE id = json_extract(answer, '$.id'))
WHERE member IS NULL AND json_valid(answer) AND json_type(answer, '$.joined_at') IS NOT NULL;
DELETE FROM pacer_receipts
WHERE member IS NULL AND json_valid(answer) AND json_type(answer, '$.joined_at') IS NOT NULL;

-- A purge finds by these the rows that name its member. The data links repeat them to the letter.
CREATE INDEX pacer_receipts_naming_coach ON pacer_receipts (CAST(json_extract(answer, '$.coach') AS TEXT))
  WHERE instr(answer, '"coach"') AND json_valid(answer);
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
