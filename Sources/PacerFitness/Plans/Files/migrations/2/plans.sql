-- Why the plan needs review, as a JSON list. It is health data, so it is not in the shared routine.
-- NULL in a plan of format 1, where the routine's `flagged` stands for 'weekly_sets'.
ALTER TABLE pacer_plans ADD COLUMN flag_reasons TEXT;

-- Swaps for one day, which go before those of pacer_plan_slots. A swap for the slot's own exercise
-- takes that day out of a swap for all days.
CREATE TABLE pacer_plan_day_swaps (
  member INTEGER NOT NULL REFERENCES pacer_members,
  slot TEXT NOT NULL,
  day INTEGER NOT NULL,
  swap TEXT NOT NULL,
  PRIMARY KEY (member, slot, day)
) STRICT, WITHOUT ROWID;

-- The text of this message now needs the reasons.
UPDATE pacer_outbox SET data = json_patch(data, '{"about_health": true, "held_back": false,
  "minor": false, "older_beginner": false, "high_bmi_beginner": false, "underweight": false,
  "main_lifts_lost": false, "weekly_sets": true}')
WHERE kind = 'plan-flagged' AND json_valid(data);
