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
