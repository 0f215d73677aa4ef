-- Push messages that Expo has taken, until their receipts are read.
CREATE TABLE pacer_push_tickets (
  message INTEGER PRIMARY KEY REFERENCES pacer_outbox,
  ticket TEXT NOT NULL,
  check_at INTEGER NOT NULL,
  expires_at INTEGER NOT NULL
) STRICT;
CREATE INDEX pacer_push_tickets_due ON pacer_push_tickets (check_at);

CREATE TRIGGER pacer_outbox_forget_ticket AFTER DELETE ON pacer_outbox BEGIN
  DELETE FROM pacer_push_tickets WHERE message = old.key;
END;
