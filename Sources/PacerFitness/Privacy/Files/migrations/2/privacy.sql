-- A deletion's `leftovers` only marks a purge under way: '[]', or 'log:N' while generation N of
-- the log may hold the member.

-- When staff took the deletion back. Its purge_at is then NULL.
ALTER TABLE pacer_deletions ADD COLUMN undone_at INTEGER;

-- Format 1 kept no list of the files in the mail folder.
INSERT INTO pacer_meta SELECT 'has_unlisted_mail', 1 FROM pacer_members LIMIT 1;
