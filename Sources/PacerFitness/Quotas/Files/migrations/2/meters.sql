-- What a member used of an added meter in one period. The first use makes the row, so a meter that
-- they leave alone costs nothing, and the row then stays as its history.
CREATE TABLE pacer_meter_periods (
  member INTEGER NOT NULL REFERENCES pacer_members,
  meter TEXT NOT NULL,
  starts_at INTEGER NOT NULL,
  ends_at INTEGER NOT NULL,
  -- The zone whose midnight ends_at is. NULL for UTC.
  ends_zone TEXT,
  -- The same time as ends_at, until the reset has been recorded.
  resets_at INTEGER,
  used INTEGER NOT NULL,
  warned INTEGER NOT NULL DEFAULT 0,
  UNIQUE (member, meter, ends_at)
) STRICT;
CREATE INDEX pacer_meter_periods_due ON pacer_meter_periods (resets_at) WHERE resets_at IS NOT NULL;
CREATE INDEX pacer_meter_periods_running ON pacer_meter_periods (member, resets_at)
  WHERE resets_at IS NOT NULL;
CREATE INDEX pacer_meter_periods_oldest ON pacer_meter_periods (ends_at);

CREATE VIEW pacer_view_meters AS
SELECT member, meter, used, quota, max(0, quota - used) AS remaining, started_at, resets_at,
  extras_expire_at
FROM (
  SELECT m.id AS member, d.meter, coalesce(p.used, 0) AS used,
    json_extract(t.limits, '$.' || d.meter) + (SELECT coalesce(sum(amount), 0) FROM pacer_overrides
      WHERE member = m.key AND kind = d.meter) AS quota,
    p.starts_at AS started_at, p.ends_at AS resets_at,
    (SELECT min(expires_at) FROM pacer_overrides
      WHERE member = m.key AND kind = d.meter) AS extras_expire_at
  FROM pacer_members m JOIN pacer_tiers t ON t.tier = m.tier JOIN pacer_meters d
  LEFT JOIN pacer_meter_periods p ON p.rowid = (SELECT rowid FROM pacer_meter_periods
    WHERE member = m.key AND meter = d.meter ORDER BY ends_at DESC LIMIT 1)
    AND p.resets_at IS NOT NULL);

CREATE VIEW pacer_view_usage AS
SELECT m.id AS member, 'message' AS meter, starts_at AS started_at, ends_at, messages AS used
FROM pacer_members m JOIN pacer_quota_history ON pacer_quota_history.member = m.key
UNION ALL SELECT m.id, 'call', starts_at, ends_at, calls
FROM pacer_members m JOIN pacer_quota_history ON pacer_quota_history.member = m.key
UNION ALL SELECT m.id, 'message', starts_at, ends_at, messages
FROM pacer_members m JOIN pacer_quotas ON pacer_quotas.member = m.key
UNION ALL SELECT m.id, 'call', starts_at, ends_at, calls
FROM pacer_members m JOIN pacer_quotas ON pacer_quotas.member = m.key
UNION ALL SELECT m.id, meter, starts_at, ends_at, used
FROM pacer_members m JOIN pacer_meter_periods ON pacer_meter_periods.member = m.key;
