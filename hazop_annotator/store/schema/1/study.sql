-- What the study is: its task, its first checklist's digest, and its origins (see lineage.py).
CREATE TABLE study (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;

-- Every checklist that was ever in force, as JSON.
CREATE TABLE checklists (
    digest TEXT PRIMARY KEY,
    document TEXT NOT NULL
);

-- Raised by each change to a topic, so that any window can tell what to read again.
CREATE TABLE versions (
    topic TEXT PRIMARY KEY,
    version INTEGER NOT NULL
) WITHOUT ROWID;
