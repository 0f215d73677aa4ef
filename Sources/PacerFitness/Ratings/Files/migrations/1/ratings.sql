CREATE TABLE pacer_chats (
  member INTEGER NOT NULL REFERENCES pacer_members,
  coach INTEGER NOT NULL REFERENCES pacer_members,
  last_message_at INTEGER NOT NULL,
  -- NULL once the silence has been dealt with.
  silent_at INTEGER,
  UNIQUE (member, coach)
) STRICT;
CREATE INDEX pacer_chats_due ON pacer_chats (silent_at) WHERE silent_at IS NOT NULL;

CREATE TABLE pacer_rating_prompts (
  key INTEGER PRIMARY KEY AUTOINCREMENT,
  member INTEGER NOT NULL REFERENCES pacer_members,
  coach INTEGER NOT NULL REFERENCES pacer_members,
  source TEXT NOT NULL,
  -- What is asked about only once: a call's id, or a chat's coach and local date.
  occasion TEXT NOT NULL,
  prompted_at INTEGER NOT NULL,
  -- NULL once answered or lapsed.
  lapses_at INTEGER,
  UNIQUE (member, source, occasion)
) STRICT;
CREATE INDEX pacer_rating_prompts_due ON pacer_rating_prompts (lapses_at)
  WHERE lapses_at IS NOT NULL;
CREATE INDEX pacer_rating_prompts_open ON pacer_rating_prompts (member, lapses_at)
  WHERE lapses_at IS NOT NULL;

CREATE TABLE pacer_ratings (
  prompt INTEGER PRIMARY KEY REFERENCES pacer_rating_prompts,
  member INTEGER NOT NULL REFERENCES pacer_members,
  coach INTEGER NOT NULL REFERENCES pacer_members,
  stars INTEGER NOT NULL,
  comment TEXT,
  at INTEGER NOT NULL,
  -- Set by an admin, whose reason is in the audit log.
  hidden_at INTEGER
) STRICT;
CREATE INDEX pacer_ratings_by_member ON pacer_ratings (member);
CREATE INDEX pacer_ratings_by_coach ON pacer_ratings (coach);
