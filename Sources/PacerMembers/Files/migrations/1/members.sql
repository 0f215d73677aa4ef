CREATE TABLE pacer_members (
  key INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  email TEXT,
  phone TEXT,
  name TEXT,
  zone TEXT NOT NULL,
  language TEXT NOT NULL,
  role TEXT NOT NULL,
  tier TEXT NOT NULL,
  status TEXT NOT NULL DEFAULT 'active',
  coach INTEGER REFERENCES pacer_members,
  joined_at INTEGER NOT NULL,
  last_active_at INTEGER NOT NULL
) STRICT;
CREATE UNIQUE INDEX pacer_members_by_email ON pacer_members (email) WHERE email IS NOT NULL;
CREATE UNIQUE INDEX pacer_members_by_phone ON pacer_members (phone) WHERE phone IS NOT NULL;
CREATE INDEX pacer_members_by_coach ON pacer_members (coach) WHERE coach IS NOT NULL;
CREATE INDEX pacer_members_staff ON pacer_members (role) WHERE role != 'member';

INSERT INTO pacer_meta VALUES ('members', 0);
CREATE TRIGGER pacer_members_count_up AFTER INSERT ON pacer_members BEGIN
  UPDATE pacer_meta SET value = value + 1 WHERE key = 'members';
END;
CREATE TRIGGER pacer_members_count_down AFTER DELETE ON pacer_members BEGIN
  UPDATE pacer_meta SET value = value - 1 WHERE key = 'members';
END;

-- NULL means unlimited, or lasting.
CREATE TABLE pacer_tiers (
  tier TEXT PRIMARY KEY,
  messages INTEGER,
  calls INTEGER,
  call_minutes INTEGER NOT NULL,
  attachments INTEGER NOT NULL,
  nutrition_days INTEGER,
  customised_plan INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO pacer_tiers VALUES
  ('freemium', 20, 1, 15, 0, 7, 0),
  ('premium', 200, 2, 25, 1, NULL, 1),
  ('smart_premium', NULL, 4, 25, 1, NULL, 1);

CREATE TABLE pacer_flags (flag TEXT PRIMARY KEY, enabled INTEGER NOT NULL) STRICT, WITHOUT ROWID;
INSERT INTO pacer_flags VALUES ('attachments', 1), ('rating_prompts', 1);
