-- What the last full look at a large dataset rested on (see store/freshness/seals.py).
CREATE TABLE seals (
    dataset INTEGER PRIMARY KEY,
    frames INTEGER NOT NULL,
    study TEXT NOT NULL, -- a hash of what the study holds of its frames
    disk TEXT NOT NULL, -- a hash of what `paths` were on disk
    work TEXT, -- the last revision's arrival when it was sealed, if `paths` has them all
    paths BLOB NOT NULL -- compressed JSON
);
