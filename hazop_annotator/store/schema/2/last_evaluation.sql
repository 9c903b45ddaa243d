-- The algorithms that were last run in this file. It is not merged.
CREATE TABLE last_evaluation (algorithm TEXT PRIMARY KEY) WITHOUT ROWID;
