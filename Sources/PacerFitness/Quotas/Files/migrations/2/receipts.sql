-- These columns now also take packed values, which are bytes. Widening a type changes no stored row.
PRAGMA writable_schema = ON;
UPDATE sqlite_schema
  SET sql = replace(replace(sql, 'key TEXT', 'key ANY'), 'receipt TEXT', 'receipt ANY')
  WHERE type = 'table' AND name = 'pacer_usage_receipts';
PRAGMA writable_schema = RESET;
