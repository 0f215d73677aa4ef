-- The addresses that bounced for a member were once theirs, unless one is their guardian's.
INSERT OR IGNORE INTO pacer_former_addresses
SELECT s.member, s.address FROM pacer_suppressions s JOIN pacer_members m ON m.key = s.member
WHERE s.address IS NOT m.email AND s.address IS NOT m.phone
  AND s.address IS NOT (SELECT guardian_email FROM pacer_ages WHERE member = m.key);
