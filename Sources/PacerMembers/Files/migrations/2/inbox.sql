ALTER TABLE pacer_inbox_members ADD COLUMN action ANY;
ALTER TABLE pacer_inbox_members ADD COLUMN clear ANY;

-- The member's id, however the app's driver bound it. The view must repeat this to the letter.
CREATE INDEX pacer_members_reported ON pacer_inbox_members (
  iif(typeof(member) = 'real', CAST(CAST(member AS INTEGER) AS TEXT),
    trim(CAST(member AS TEXT), char(9, 10, 11, 12, 13, 32, 133, 160, 8239, 12288))));
CREATE INDEX pacer_usage_reported ON pacer_inbox_usage (
  iif(typeof(member) = 'real', CAST(CAST(member AS INTEGER) AS TEXT),
    trim(CAST(member AS TEXT), char(9, 10, 11, 12, 13, 32, 133, 160, 8239, 12288))));
CREATE INDEX pacer_activity_reported ON pacer_inbox_activity (
  iif(typeof(member) = 'real', CAST(CAST(member AS INTEGER) AS TEXT),
    trim(CAST(member AS TEXT), char(9, 10, 11, 12, 13, 32, 133, 160, 8239, 12288))));

CREATE VIEW pacer_reports (inbox, entry, member) AS
SELECT 'members', entry,
  iif(typeof(member) = 'real', CAST(CAST(member AS INTEGER) AS TEXT),
    trim(CAST(member AS TEXT), char(9, 10, 11, 12, 13, 32, 133, 160, 8239, 12288)))
FROM pacer_inbox_members
UNION ALL
SELECT 'usage', entry,
  iif(typeof(member) = 'real', CAST(CAST(member AS INTEGER) AS TEXT),
    trim(CAST(member AS TEXT), char(9, 10, 11, 12, 13, 32, 133, 160, 8239, 12288)))
FROM pacer_inbox_usage
UNION ALL
SELECT 'activity', entry,
  iif(typeof(member) = 'real', CAST(CAST(member AS INTEGER) AS TEXT),
    trim(CAST(member AS TEXT), char(9, 10, 11, 12, 13, 32, 133, 160, 8239, 12288)))
FROM pacer_inbox_activity;
