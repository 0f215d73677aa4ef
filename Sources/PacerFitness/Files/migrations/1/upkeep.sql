-- Retention finds the oldest rows by these, so that its cost follows what it deletes.
CREATE INDEX pacer_activity_log_oldest ON pacer_activity_log (at);
CREATE INDEX pacer_audit_oldest ON pacer_audit (at);
CREATE INDEX pacer_chats_oldest ON pacer_chats (last_message_at);
CREATE INDEX pacer_rating_prompts_oldest ON pacer_rating_prompts (prompted_at);
CREATE INDEX pacer_ratings_oldest ON pacer_ratings (at);
CREATE INDEX pacer_receipts_oldest ON pacer_receipts (at);
CREATE INDEX pacer_sign_ins_oldest ON pacer_sign_ins (at);
CREATE INDEX pacer_usage_receipts_oldest ON pacer_usage_receipts (at);

-- A purge looks for its member among the coaches too.
CREATE INDEX pacer_chats_with_coach ON pacer_chats (coach);
CREATE INDEX pacer_rating_prompts_about_coach ON pacer_rating_prompts (coach);

CREATE TRIGGER pacer_runs_forget_attempts AFTER DELETE ON pacer_runs BEGIN
  DELETE FROM pacer_run_attempts WHERE run = old.id;
END;
