-- How the work on merged entries reads now. It follows from the log (see merged_entries.py).
-- Each row hides one revision; of the rows of one object, at most one has a value.
CREATE TABLE followed (
    arrival INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    dataset INTEGER NOT NULL,
    frame INTEGER NOT NULL,
    name TEXT NOT NULL,
    hid INTEGER NOT NULL,
    value TEXT,
    outline INTEGER NOT NULL,
    given_hid INTEGER NOT NULL -- the revision's own
);
CREATE INDEX followed_objects ON followed (kind, dataset, frame, name, hid);
