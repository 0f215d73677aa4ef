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

-- The kind whose text file words a message, if that is not its own. Format 1 gave the app's own
-- words the kind 'custom', which would now part them from a repeat with the same dedup_key.
ALTER TABLE pacer_outbox ADD COLUMN worded_as TEXT;
UPDATE OR IGNORE pacer_outbox SET kind = json_extract(data, '$.topic'), worded_as = 'custom'
WHERE kind = 'custom' AND iif(json_valid(data), json_type(data, '$.topic'), NULL) = 'text'
  AND json_extract(data, '$.topic') NOT IN
    ('custom', 'dead-letters', 'job-failed', 'paid-cap', 'test', 'webhook-disabled');

-- The email or phone that the last attempt went to, since a member's own may change afterwards.
ALTER TABLE pacer_outbox ADD COLUMN sent_to TEXT;

-- For the support desk's list.
CREATE INDEX pacer_suppressions_newest ON pacer_suppressions (at DESC, address);
