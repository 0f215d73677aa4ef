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
    ('custom', 'dead-letters', 'job-failed', 'job-missed', 'job-output', 'job-recovered',
      'job-slow', 'job-stale', 'paid-cap', 'sending-paused', 'test', 'webhook-disabled');

-- The alert's text now has places for these.
UPDATE pacer_outbox SET data = json_insert(data, '$.host', NULL, '$.output', NULL)
WHERE kind = 'job-failed' AND json_valid(data);

-- The email or phone that the last attempt went to, since a member's own may change afterwards.
ALTER TABLE pacer_outbox ADD COLUMN sent_to TEXT;

-- For the support desk's list.
CREATE INDEX pacer_suppressions_newest ON pacer_suppressions (at DESC, address);

-- How often it has been refused on a route that was working, in a way that may pause the route.
ALTER TABLE pacer_outbox ADD COLUMN strikes INTEGER NOT NULL DEFAULT 0;

-- Events that were dropped with their subscriber's section, and go after all if that returns.
CREATE INDEX pacer_outbox_shelved ON pacer_outbox (route) WHERE obstacle = 'removed';

-- Whether the pause was inferred from refusals in a row, and so only a success can end it.
ALTER TABLE pacer_outbox_outages ADD COLUMN is_inferred INTEGER NOT NULL DEFAULT 0;
-- Who gave the answer, since the settings may name another by now.
ALTER TABLE pacer_outbox_outages ADD COLUMN provider TEXT;
-- The newest message that has probed it.
ALTER TABLE pacer_outbox_outages ADD COLUMN newest_probe INTEGER NOT NULL DEFAULT 0;

-- Recent refusals that may be about the route, and not about their message.
CREATE TABLE pacer_outbox_refusals (
  key INTEGER PRIMARY KEY AUTOINCREMENT,
  message INTEGER NOT NULL UNIQUE REFERENCES pacer_outbox,
  attempt INTEGER NOT NULL,
  route TEXT NOT NULL,
  -- The answer without the recipient's address, and without whatever else varies.
  reason TEXT NOT NULL,
  gist TEXT NOT NULL,
  -- A keyed digest.
  recipient BLOB NOT NULL,
  -- The message's sealed link or code, in case it is given back.
  secrets BLOB,
  at INTEGER NOT NULL,
  -- Whether the route has had no success since, and whether the message is not yet dead.
  is_in_row INTEGER NOT NULL DEFAULT 1,
  is_held INTEGER NOT NULL DEFAULT 1
) STRICT;

CREATE TRIGGER pacer_outbox_forget_refusal AFTER DELETE ON pacer_outbox BEGIN
  DELETE FROM pacer_outbox_refusals WHERE message = old.key;
END;

-- Tickets are now those of any provider that gives receipts. A message keeps its sealed link or
-- code here, since its receipt may quote that, and an SMS may have to go by WhatsApp after all.
ALTER TABLE pacer_push_tickets ADD COLUMN route TEXT NOT NULL DEFAULT 'push';
ALTER TABLE pacer_push_tickets ADD COLUMN is_security INTEGER NOT NULL DEFAULT 0;
ALTER TABLE pacer_push_tickets ADD COLUMN secrets BLOB;
DROP INDEX pacer_push_tickets_due;
CREATE INDEX pacer_push_tickets_due ON pacer_push_tickets (route, is_security, check_at);
