-- Shared by a store and its backups, in which a key therefore means the same row.
INSERT INTO pacer_meta VALUES ('identity', lower(hex(randomblob(16))));
