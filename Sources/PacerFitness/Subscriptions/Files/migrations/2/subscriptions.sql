-- The lower tier that billing or staff have set for the renewal. A member cannot take that back.
ALTER TABLE pacer_subscriptions ADD COLUMN billed_tier TEXT;
UPDATE pacer_subscriptions AS s SET billed_tier = next_tier
WHERE next_tier IS NOT NULL AND 'member:' || member IS NOT (
  SELECT actor FROM pacer_audit
  WHERE member = s.member AND action = 'subscription.edit'
    AND json_extract(before, '$.next_tier') IS NOT json_extract(after, '$.next_tier')
  ORDER BY id DESC LIMIT 1);

-- When the member is warned of the lapse, and of a yearly renewal. NULL once they have been.
ALTER TABLE pacer_subscriptions ADD COLUMN lapse_warns_at INTEGER;
ALTER TABLE pacer_subscriptions ADD COLUMN renewal_warns_at INTEGER;
CREATE INDEX pacer_subscriptions_warning_of_lapse ON pacer_subscriptions (lapse_warns_at)
  WHERE lapse_warns_at IS NOT NULL;
CREATE INDEX pacer_subscriptions_warning_of_renewal ON pacer_subscriptions (renewal_warns_at)
  WHERE renewal_warns_at IS NOT NULL;

-- For each term, the newest report from billing that gave it, and its value. It outlasts the
-- subscription, so that an old report cannot bring back one that has ended.
CREATE TABLE pacer_billing_reports (
  member INTEGER NOT NULL REFERENCES pacer_members,
  term TEXT NOT NULL,
  reported_at INTEGER NOT NULL,
  value ANY,
  PRIMARY KEY (member, term)
) STRICT, WITHOUT ROWID;
