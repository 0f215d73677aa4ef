-- A purge finds by these the rows that name its member. The data links repeat them to the letter.
CREATE INDEX pacer_outbox_by_address ON pacer_outbox (address)
  WHERE member IS NULL AND channel != 'webhook';
CREATE INDEX pacer_outbox_naming_member ON pacer_outbox (CAST(json_extract(data, '$.member') AS TEXT))
  WHERE instr(data, '"member"') AND json_valid(data);
CREATE INDEX pacer_outbox_naming_coach ON pacer_outbox (CAST(json_extract(data, '$.coach') AS TEXT))
  WHERE instr(data, '"coach"') AND json_valid(data);
CREATE INDEX pacer_outbox_event_naming_coach ON pacer_outbox (CAST(json_extract(data, '$.data.coach') AS TEXT))
  WHERE instr(data, '"coach"') AND json_valid(data);
CREATE INDEX pacer_events_naming_coach ON pacer_events (CAST(json_extract(data, '$.coach') AS TEXT))
  WHERE instr(data, '"coach"') AND json_valid(data);
CREATE INDEX pacer_runs_naming_member ON pacer_runs (CAST(json_extract(payload, '$.member') AS TEXT))
  WHERE instr(payload, '"member"') AND json_valid(payload);
CREATE INDEX pacer_runs_naming_email ON pacer_runs
  (lower(trim(CAST(json_extract(payload, '$.email') AS TEXT))))
  WHERE instr(payload, '"email"') AND json_valid(payload);
CREATE INDEX pacer_runs_naming_phone ON pacer_runs
  ('+' || ltrim(replace(replace(replace(replace(replace(
    CAST(json_extract(payload, '$.phone') AS TEXT), ' ', ''), '-', ''), '(', ''), ')', ''), '.', ''), '+0'))
  WHERE instr(payload, '"phone"') AND json_valid(payload);
