-- One row for each member on a paid tier.
CREATE TABLE pacer_subscriptions (
  member INTEGER PRIMARY KEY REFERENCES pacer_members,
  cycle TEXT NOT NULL,
  starts_at INTEGER NOT NULL,
  renews_at INTEGER NOT NULL,
  -- renews_at on the billing calendar, and the day of the month that it returns to.
  renews_on TEXT NOT NULL,
  renews_time TEXT NOT NULL,
  renews_zone TEXT NOT NULL,
  renews_day INTEGER NOT NULL,
  -- The lower tier that starts at renews_at.
  next_tier TEXT,
  paid_through INTEGER,
  lapses_at INTEGER
) STRICT;
CREATE INDEX pacer_subscriptions_due ON pacer_subscriptions (renews_at);
CREATE INDEX pacer_subscriptions_lapsing ON pacer_subscriptions (lapses_at)
  WHERE lapses_at IS NOT NULL;

CREATE VIEW pacer_view_subscriptions AS
SELECT m.id AS member, m.tier, s.cycle, s.starts_at AS started_at, s.renews_at, s.next_tier,
  s.paid_through, s.lapses_at
FROM pacer_members m JOIN pacer_subscriptions s ON s.member = m.key;
