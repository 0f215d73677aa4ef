-- Set for one of the staff, whose password is kept as a key is.
ALTER TABLE pacer_keys ADD COLUMN email TEXT;
