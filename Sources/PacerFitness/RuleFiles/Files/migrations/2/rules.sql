-- A rule looks again at the rows of a member who has just arrived, or has moved to another zone.
CREATE TRIGGER pacer_members_wake_rules AFTER INSERT ON pacer_members BEGIN
  INSERT INTO pacer_rule_changes (rule, key)
  SELECT rule, key FROM pacer_rule_deadlines WHERE stranger = new.id ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER pacer_members_move_rules AFTER UPDATE OF zone ON pacer_members
WHEN new.zone != old.zone BEGIN
  INSERT INTO pacer_rule_changes (rule, key)
  SELECT rule, key FROM pacer_rule_deadlines WHERE member = new.key AND +due_at IS NOT NULL
  ON CONFLICT DO NOTHING;
END;
