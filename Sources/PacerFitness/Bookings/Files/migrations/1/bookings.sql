-- A coach's weekly hours. Here and in pacer_slots, the member is the coach.
CREATE TABLE pacer_availability (
  member INTEGER PRIMARY KEY REFERENCES pacer_members,
  hours TEXT NOT NULL,
  slot_minutes INTEGER NOT NULL,
  capacity INTEGER NOT NULL,
  extends_at INTEGER NOT NULL
) STRICT;
CREATE INDEX pacer_availability_due ON pacer_availability (extends_at);

CREATE TABLE pacer_slots (
  key INTEGER PRIMARY KEY AUTOINCREMENT,
  member INTEGER NOT NULL REFERENCES pacer_members,
  starts_at INTEGER NOT NULL,
  ends_at INTEGER NOT NULL,
  -- 0 once the hours no longer hold it, and it stays only for its bookings.
  is_open INTEGER NOT NULL DEFAULT 1,
  UNIQUE (member, starts_at, ends_at)
) STRICT;

CREATE TABLE pacer_bookings (
  key INTEGER PRIMARY KEY AUTOINCREMENT,
  member INTEGER NOT NULL REFERENCES pacer_members,
  coach INTEGER NOT NULL REFERENCES pacer_members,
  -- A booking outlives its slot.
  slot INTEGER NOT NULL,
  state TEXT NOT NULL,
  requested_at INTEGER NOT NULL,
  starts_at INTEGER NOT NULL,
  ends_at INTEGER NOT NULL,
  -- 1 while it holds a call of a quota period that has yet to begin.
  is_ahead INTEGER NOT NULL,
  expires_at INTEGER,
  reminds_at INTEGER
) STRICT;
CREATE INDEX pacer_bookings_by_member ON pacer_bookings (member);
CREATE INDEX pacer_bookings_by_coach ON pacer_bookings (coach);
CREATE INDEX pacer_bookings_by_slot ON pacer_bookings (slot);
CREATE INDEX pacer_bookings_ahead ON pacer_bookings (member, starts_at) WHERE is_ahead = 1;
CREATE INDEX pacer_bookings_expiring ON pacer_bookings (expires_at) WHERE expires_at IS NOT NULL;
CREATE INDEX pacer_bookings_reminding ON pacer_bookings (reminds_at) WHERE reminds_at IS NOT NULL;

CREATE VIEW pacer_view_bookings AS
SELECT b.key AS id, m.id AS member, (SELECT id FROM pacer_members WHERE key = b.coach) AS coach,
  b.state, b.requested_at, b.starts_at, b.ends_at
FROM pacer_members m JOIN pacer_bookings b ON b.member = m.key;
