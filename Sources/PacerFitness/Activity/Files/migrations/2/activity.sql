-- These columns now also take packed values, which are bytes. Widening a type changes no stored row.
PRAGMA writable_schema = ON;
UPDATE sqlite_schema SET sql = replace(replace(sql, ' id TEXT', ' id ANY'), 'data TEXT', 'data ANY')
  WHERE type = 'table' AND name = 'pacer_activity_log';
PRAGMA writable_schema = RESET;
