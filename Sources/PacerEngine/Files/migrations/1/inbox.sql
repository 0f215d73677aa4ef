-- Every row of every inbox table, in the order of insertion.
CREATE TABLE pacer_arrivals (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  inbox TEXT NOT NULL,
  entry INTEGER NOT NULL,
  rejected_at INTEGER,
  reason TEXT,
  UNIQUE (inbox, entry)
) STRICT;
-- Its NULL entries list the waiting rows, oldest first.
CREATE INDEX pacer_arrivals_rejected ON pacer_arrivals (rejected_at);

-- The inbox tables are public: a column may be added, but never renamed or removed. They take any
-- value, so that a bad report is rejected later and never fails the app's own transaction.

CREATE TABLE pacer_inbox_members (
  entry INTEGER PRIMARY KEY,
  member ANY, at ANY, email ANY, phone ANY, name ANY, timezone ANY, locale ANY, tier ANY, role ANY,
  coach ANY, quota_anchor ANY, anchor_day ANY, joined_at ANY, renews_at ANY, password_hash ANY,
  intake ANY
) STRICT;
CREATE TRIGGER pacer_members_arrive AFTER INSERT ON pacer_inbox_members BEGIN
  REPLACE INTO pacer_arrivals (inbox, entry) VALUES ('members', new.entry);
END;
CREATE TRIGGER pacer_members_leave AFTER DELETE ON pacer_inbox_members BEGIN
  DELETE FROM pacer_arrivals WHERE inbox = 'members' AND entry = old.entry;
END;

CREATE TABLE pacer_inbox_usage (
  entry INTEGER PRIMARY KEY,
  member ANY, at ANY, kind ANY, amount ANY, idempotency_key ANY
) STRICT;
CREATE TRIGGER pacer_usage_arrive AFTER INSERT ON pacer_inbox_usage BEGIN
  REPLACE INTO pacer_arrivals (inbox, entry) VALUES ('usage', new.entry);
END;
CREATE TRIGGER pacer_usage_leave AFTER DELETE ON pacer_inbox_usage BEGIN
  DELETE FROM pacer_arrivals WHERE inbox = 'usage' AND entry = old.entry;
END;

CREATE TABLE pacer_inbox_activity (
  entry INTEGER PRIMARY KEY,
  member ANY, at ANY, kind ANY, coach ANY, idempotency_key ANY, calories ANY, protein_g ANY,
  carbs_g ANY, fat_g ANY
) STRICT;
CREATE TRIGGER pacer_activity_arrive AFTER INSERT ON pacer_inbox_activity BEGIN
  REPLACE INTO pacer_arrivals (inbox, entry) VALUES ('activity', new.entry);
END;
CREATE TRIGGER pacer_activity_leave AFTER DELETE ON pacer_inbox_activity BEGIN
  DELETE FROM pacer_arrivals WHERE inbox = 'activity' AND entry = old.entry;
END;

CREATE TABLE pacer_inbox_tasks (
  entry INTEGER PRIMARY KEY,
  job ANY, run_at ANY, payload ANY, unique_key ANY
) STRICT;
CREATE TRIGGER pacer_tasks_arrive AFTER INSERT ON pacer_inbox_tasks BEGIN
  REPLACE INTO pacer_arrivals (inbox, entry) VALUES ('tasks', new.entry);
END;
CREATE TRIGGER pacer_tasks_leave AFTER DELETE ON pacer_inbox_tasks BEGIN
  DELETE FROM pacer_arrivals WHERE inbox = 'tasks' AND entry = old.entry;
END;

CREATE TABLE pacer_inbox_messages (
  entry INTEGER PRIMARY KEY,
  member ANY, address ANY, channel ANY, kind ANY, subject ANY, body ANY, data ANY, urgent ANY,
  send_at ANY, expires_at ANY, dedup_key ANY
) STRICT;
CREATE TRIGGER pacer_messages_arrive AFTER INSERT ON pacer_inbox_messages BEGIN
  REPLACE INTO pacer_arrivals (inbox, entry) VALUES ('messages', new.entry);
END;
CREATE TRIGGER pacer_messages_leave AFTER DELETE ON pacer_inbox_messages BEGIN
  DELETE FROM pacer_arrivals WHERE inbox = 'messages' AND entry = old.entry;
END;
