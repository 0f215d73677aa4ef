-- A member's latest changes of zone, which say what day it was for them at an earlier time.
CREATE TABLE pacer_zone_changes (
  key INTEGER PRIMARY KEY,
  member INTEGER NOT NULL REFERENCES pacer_members,
  at INTEGER NOT NULL,
  old_zone TEXT NOT NULL,
  new_zone TEXT NOT NULL
) STRICT;
CREATE INDEX pacer_zone_changes_by_member ON pacer_zone_changes (member);
CREATE INDEX pacer_zone_changes_oldest ON pacer_zone_changes (at);
