-- Failed runs are few among many, and are listed newest first.
CREATE INDEX pacer_runs_failed ON pacer_runs (state) WHERE state = 'failed';
