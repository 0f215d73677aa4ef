-- A member's calls outlive their coach. Lifting NOT NULL changes no stored row, and
-- SQLite documents this way of doing it, which spares copying the rows.
PRAGMA writable_schema = ON;
UPDATE sqlite_schema SET sql = replace(sql, 'coach INTEGER NOT NULL', 'coach INTEGER')
  WHERE type = 'table' AND name IN ('pacer_bookings');
PRAGMA writable_schema = RESET;
