-- What a waiting message is held for, such as a text or a key. Its due_at is then the last instant.
ALTER TABLE pacer_outbox ADD COLUMN obstacle TEXT;
CREATE INDEX pacer_outbox_held ON pacer_outbox (obstacle)
  WHERE state = 'waiting' AND obstacle IS NOT NULL;
