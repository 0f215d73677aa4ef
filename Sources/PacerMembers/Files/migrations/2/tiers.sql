-- Lowest first.
ALTER TABLE pacer_tiers ADD COLUMN place INTEGER NOT NULL DEFAULT 0;
-- JSON objects: two by language, one by meter (null is unlimited), and one by perk.
ALTER TABLE pacer_tiers ADD COLUMN names TEXT NOT NULL DEFAULT '{}';
ALTER TABLE pacer_tiers ADD COLUMN prices TEXT NOT NULL DEFAULT '{}';
ALTER TABLE pacer_tiers ADD COLUMN limits TEXT NOT NULL DEFAULT '{}';
ALTER TABLE pacer_tiers ADD COLUMN perks TEXT NOT NULL DEFAULT '{}';
UPDATE pacer_tiers SET names = '{"en":"Freemium"}' WHERE tier = 'freemium';
UPDATE pacer_tiers SET names = '{"en":"Premium"}', place = 1 WHERE tier = 'premium';
UPDATE pacer_tiers SET names = '{"en":"Smart Premium"}', place = 2 WHERE tier = 'smart_premium';

-- What admins count besides messages and calls.
CREATE TABLE pacer_meters (
  meter TEXT PRIMARY KEY,
  period TEXT NOT NULL,
  anchor TEXT NOT NULL,
  names TEXT NOT NULL
) STRICT, WITHOUT ROWID;

DROP VIEW IF EXISTS pacer_view_tiers;
CREATE VIEW pacer_view_tiers AS
SELECT tier, messages AS messages_limit, calls AS calls_limit, call_minutes, attachments,
  nutrition_days, customised_plan, place, json_extract(names, '$.en') AS name,
  json_extract(prices, '$.en') AS price, limits, perks
FROM pacer_tiers;
