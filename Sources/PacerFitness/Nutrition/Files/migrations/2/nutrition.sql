-- Why a plan to lose weight has no deficit: 'minor', 'underweight' or 'incomplete_intake'.
ALTER TABLE pacer_nutrition_plans ADD COLUMN deficit_withheld TEXT;
