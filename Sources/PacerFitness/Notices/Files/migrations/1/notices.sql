-- How a member wants one kind of message, or 'all' of them: a channel, or 'off'.
CREATE TABLE pacer_preferences (
  member INTEGER NOT NULL REFERENCES pacer_members,
  topic TEXT NOT NULL,
  choice TEXT NOT NULL,
  PRIMARY KEY (member, topic)
) STRICT, WITHOUT ROWID;

-- Only for members whose quiet hours are not the usual ones.
CREATE TABLE pacer_quiet_hours (
  member INTEGER PRIMARY KEY REFERENCES pacer_members,
  hours TEXT NOT NULL
) STRICT;

-- A device belongs to whoever registered it last.
CREATE TABLE pacer_push_tokens (
  token TEXT PRIMARY KEY,
  member INTEGER NOT NULL REFERENCES pacer_members,
  added_at INTEGER NOT NULL
) STRICT;
CREATE INDEX pacer_push_tokens_by_member ON pacer_push_tokens (member);
