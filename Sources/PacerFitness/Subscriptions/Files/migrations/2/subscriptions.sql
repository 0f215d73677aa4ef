-- The lower tier that billing or staff have set for the renewal. A member cannot take that back.
ALTER TABLE pacer_subscriptions ADD COLUMN billed_tier TEXT;
UPDATE pacer_subscriptions AS s SET billed_tier = next_tier
WHERE next_tier IS NOT NULL AND 'member:' || member IS NOT (
  SELECT actor FROM pacer_audit
  WHERE member = s.member AND action = 'subscription.edit'
    AND json_extract(before, '$.next_tier') IS NOT json_extract(after, '$.next_tier')
  ORDER BY id DESC LIMIT 1);
