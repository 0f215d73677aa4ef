-- The views are public: a column may be added, but never renamed or removed. They show deadlines
-- and not verdicts, so they stay true while Pacer is stopped.

CREATE VIEW pacer_view_members AS
SELECT m.id AS member, m.email, m.phone, m.name, m.zone AS timezone, m.language AS locale, m.tier,
  m.role, m.status, (SELECT id FROM pacer_members WHERE key = m.coach) AS coach, m.joined_at,
  (SELECT renews_at FROM pacer_subscriptions WHERE member = m.key) AS renews_at, m.last_active_at
FROM pacer_members m;

CREATE VIEW pacer_view_quotas AS
SELECT member, messages_used, messages_limit,
  max(0, messages_limit - messages_used) AS messages_remaining,
  calls_used, calls_limit, max(0, calls_limit - calls_used) AS calls_remaining,
  started_at, resets_at, extras_expire_at
FROM (
  SELECT m.id AS member, q.messages AS messages_used, q.calls AS calls_used,
    t.messages + (SELECT coalesce(sum(amount), 0) FROM pacer_overrides
      WHERE member = m.key AND kind = 'messages') AS messages_limit,
    t.calls + (SELECT coalesce(sum(amount), 0) FROM pacer_overrides
      WHERE member = m.key AND kind = 'calls') AS calls_limit,
    (SELECT min(expires_at) FROM pacer_overrides
      WHERE member = m.key AND amount IS NOT NULL) AS extras_expire_at,
    q.starts_at AS started_at, q.ends_at AS resets_at
  FROM pacer_members m
  JOIN pacer_quotas q ON q.member = m.key JOIN pacer_tiers t ON t.tier = m.tier);

CREATE VIEW pacer_view_overrides AS
SELECT o.key AS id, m.id AS member, o.kind, o.amount, o.granted_at, o.expires_at
FROM pacer_members m JOIN pacer_overrides o ON o.member = m.key;

CREATE VIEW pacer_view_lockouts AS
SELECT m.id AS member, l.method, l.locked_at, l.locked_until
FROM pacer_members m JOIN pacer_lockouts l ON l.member = m.key;

CREATE VIEW pacer_view_nutrition AS
SELECT m.id AS member, n.generated_at,
  max(n.expires_at, coalesce((SELECT max(expires_at) FROM pacer_overrides
    WHERE member = m.key AND kind = 'nutrition'), n.expires_at)) AS expires_at
FROM pacer_members m JOIN pacer_nutrition n ON n.member = m.key;

CREATE VIEW pacer_view_plans AS
SELECT m.id AS member, p.number, r.kind, r.title, p.level, p.starts_on, p.starts_at AS started_at,
  (SELECT refresh_at FROM pacer_plan_rhythms WHERE member = m.key) AS refreshes_at,
  p.planned AS workouts_planned, r.workouts
FROM pacer_members m
JOIN pacer_plans p
  ON p.member = m.key AND p.number = (SELECT max(number) FROM pacer_plans WHERE member = m.key)
JOIN pacer_routines r ON r.key = p.routine;

CREATE VIEW pacer_view_rating_prompts AS
SELECT p.key AS id, m.id AS member, (SELECT id FROM pacer_members WHERE key = p.coach) AS coach,
  p.source, p.prompted_at, p.lapses_at
FROM pacer_members m JOIN pacer_rating_prompts p ON p.member = m.key
WHERE p.lapses_at IS NOT NULL;

CREATE VIEW pacer_view_tiers AS
SELECT tier, messages AS messages_limit, calls AS calls_limit, call_minutes, attachments,
  nutrition_days, customised_plan
FROM pacer_tiers;

CREATE VIEW pacer_view_flags AS SELECT flag, enabled FROM pacer_flags;

CREATE VIEW pacer_view_events AS
SELECT e.id, e.type, m.id AS member, e.due_at, e.at, e.data
FROM pacer_events e LEFT JOIN pacer_members m ON m.key = e.member;

CREATE VIEW pacer_view_runs AS
SELECT id, job, trigger AS cause, state, scheduled_at, started_at, finished_at,
  attempt AS attempts, items, result
FROM pacer_runs;

CREATE VIEW pacer_view_tasks AS
SELECT id, job, unique_key, payload, state, scheduled_at, run_at AS next_attempt_at, finished_at,
  attempt AS attempts, result
FROM pacer_runs WHERE trigger = 'task';

CREATE VIEW pacer_view_inbox AS
SELECT id, inbox, entry, CASE WHEN rejected_at IS NULL THEN 'waiting' ELSE 'rejected' END AS state,
  rejected_at, reason
FROM pacer_arrivals;
