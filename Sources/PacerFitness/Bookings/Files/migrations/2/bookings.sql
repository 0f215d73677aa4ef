-- A member's calls outlive their coach. Lifting NOT NULL changes no stored row, and
-- SQLite documents this way of doing it, which spares copying the rows.
PRAGMA writable_schema = ON;
UPDATE sqlite_schema SET sql = replace(sql, 'coach INTEGER NOT NULL', 'coach INTEGER')
  WHERE type = 'table' AND name IN ('pacer_bookings');
PRAGMA writable_schema = RESET;

-- While a call is approved: when its coach is asked to close it, and when it completes by itself.
ALTER TABLE pacer_bookings ADD COLUMN asks_at INTEGER;
ALTER TABLE pacer_bookings ADD COLUMN completes_at INTEGER;
CREATE INDEX pacer_bookings_asking_due ON pacer_bookings (asks_at) WHERE asks_at IS NOT NULL;
CREATE INDEX pacer_bookings_completing_due ON pacer_bookings (completes_at)
  WHERE completes_at IS NOT NULL;
-- 1 while it is completed only because nobody said otherwise.
ALTER TABLE pacer_bookings ADD COLUMN is_assumed INTEGER NOT NULL DEFAULT 0;
-- Only an approved call has one.
ALTER TABLE pacer_bookings ADD COLUMN link TEXT;

DROP VIEW pacer_view_bookings;
CREATE VIEW pacer_view_bookings AS
SELECT b.key AS id, m.id AS member, (SELECT id FROM pacer_members WHERE key = b.coach) AS coach,
  b.state, b.requested_at, b.starts_at, b.ends_at, b.link, b.completes_at,
  b.is_assumed AS completed_automatically
FROM pacer_members m JOIN pacer_bookings b ON b.member = m.key;

-- JSON lists of local dates and times, which follow the coach's zone as the weekly hours do.
ALTER TABLE pacer_availability ADD COLUMN single_slots TEXT NOT NULL DEFAULT '[]';
ALTER TABLE pacer_availability ADD COLUMN time_off TEXT NOT NULL DEFAULT '[]';
-- What a call gets if it is approved without a link of its own.
ALTER TABLE pacer_availability ADD COLUMN link TEXT;
