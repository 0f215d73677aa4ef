-- Counts the times that the member's credentials were voided, so that a restore can tell.
ALTER TABLE pacer_accounts ADD COLUMN generation INTEGER NOT NULL DEFAULT 0;
-- Set for an unproved sign-up whose password has let it in, and so goes on doing that.
ALTER TABLE pacer_accounts ADD COLUMN is_admitted INTEGER NOT NULL DEFAULT 0;
UPDATE pacer_accounts SET is_admitted = 1 WHERE is_unverified AND first_sign_in_at IS NOT NULL;
-- A refused sign-in takes as long as the costliest hash would.
CREATE INDEX pacer_accounts_by_cost ON pacer_accounts (substr(password_hash, -56, 2))
  WHERE substr(password_hash, -60, 2) = '$2';
CREATE INDEX pacer_accounts_by_work ON pacer_accounts (
  substr(password_hash, 1, instr(password_hash, '$')),
  CAST(substr(password_hash, instr(password_hash, '$') + 1) AS INTEGER))
  WHERE substr(password_hash, 1, 1) IN ('p', 's');

-- Where a link or code went, which is what using it proves.
ALTER TABLE pacer_tokens ADD COLUMN address TEXT;
-- The session that asked for a change of address, and that the change spares.
ALTER TABLE pacer_tokens ADD COLUMN session INTEGER;

-- How the member proved who they are.
ALTER TABLE pacer_sessions ADD COLUMN method TEXT;
