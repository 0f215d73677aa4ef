-- Ratings outlive their coach. Lifting NOT NULL changes no stored row, and
-- SQLite documents this way of doing it, which spares copying the rows.
PRAGMA writable_schema = ON;
UPDATE sqlite_schema SET sql = replace(sql, 'coach INTEGER NOT NULL', 'coach INTEGER')
  WHERE type = 'table' AND name IN ('pacer_rating_prompts', 'pacer_ratings');
PRAGMA writable_schema = RESET;

-- What each coach is shown. It is kept, since working it out afresh after a rater's purge would
-- give away that member's stars.
CREATE TABLE pacer_rating_summaries (
  member INTEGER PRIMARY KEY REFERENCES pacer_members,
  count INTEGER NOT NULL,
  stars INTEGER NOT NULL
) STRICT;
INSERT INTO pacer_rating_summaries
SELECT coach, count(*), sum(max(1, min(stars, 5))) FROM pacer_ratings WHERE hidden_at IS NULL
GROUP BY coach HAVING count(DISTINCT member) >= 5;

-- Set until the rating is in its coach's summary.
ALTER TABLE pacer_ratings ADD COLUMN is_new INTEGER NOT NULL DEFAULT 0;
UPDATE pacer_ratings SET is_new = 1 WHERE coach NOT IN (SELECT member FROM pacer_rating_summaries);
CREATE INDEX pacer_ratings_new ON pacer_ratings (coach) WHERE is_new;

-- The reason for hiding a rating may name either side.
UPDATE pacer_audit SET (member, about) =
  (SELECT member, coach FROM pacer_ratings WHERE prompt = CAST(subject AS INTEGER))
WHERE action = 'rating.hide';
