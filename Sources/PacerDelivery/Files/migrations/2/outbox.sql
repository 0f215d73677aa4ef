-- What a waiting message is held for, such as a text, a key or a cap.
-- Its due_at is then the last instant, unless time alone will free it.
ALTER TABLE pacer_outbox ADD COLUMN obstacle TEXT;
CREATE INDEX pacer_outbox_held ON pacer_outbox (obstacle)
  WHERE state = 'waiting' AND obstacle IS NOT NULL;

-- The last day's messages on paid channels, for their caps. The number is a keyed digest.
CREATE TABLE pacer_paid_sends (
  message INTEGER PRIMARY KEY,
  number BLOB NOT NULL,
  at INTEGER NOT NULL
) STRICT;
CREATE INDEX pacer_paid_sends_by_number ON pacer_paid_sends (number, at);
CREATE INDEX pacer_paid_sends_by_time ON pacer_paid_sends (at);

-- The rule file and row that a message tells of.
ALTER TABLE pacer_outbox ADD COLUMN origin TEXT;
