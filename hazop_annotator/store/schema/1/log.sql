CREATE TABLE actions (
    id BLOB PRIMARY KEY, -- 16 random bytes
    author TEXT NOT NULL,
    installation TEXT NOT NULL,
    label TEXT NOT NULL,
    made_at TEXT NOT NULL -- shown to people; it decides nothing
) WITHOUT ROWID;

-- An object is (kind, dataset, frame, name, hid); with its action that names a revision.
CREATE TABLE revisions (
    arrival INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    dataset INTEGER NOT NULL,
    frame INTEGER NOT NULL,
    name TEXT NOT NULL,
    hid INTEGER NOT NULL,
    action BLOB NOT NULL,
    value TEXT, -- JSON; NULL deletes the object
    outline INTEGER NOT NULL,
    replaces BLOB NOT NULL, -- the actions of the object's revisions that it replaces, joined
    standing INTEGER NOT NULL, -- follows from the rest: 0 replaced, 1 counts, 2 outvoted
    UNIQUE (kind, dataset, frame, name, hid, action)
);

-- A list of regions as JSON, under a hash of that text.
CREATE TABLE outlines (
    id INTEGER PRIMARY KEY,
    regions TEXT NOT NULL,
    view TEXT NOT NULL, -- left, right or both
    is_box INTEGER NOT NULL, -- one box, so that the bounds are its pixels
    x0 INTEGER NOT NULL,
    y0 INTEGER NOT NULL,
    x1 INTEGER NOT NULL,
    y1 INTEGER NOT NULL
);

-- Each author's undo stack in this file: the revisions that arrived from `first` to `last`.
CREATE TABLE steps (
    id INTEGER PRIMARY KEY,
    author TEXT NOT NULL,
    label TEXT NOT NULL,
    first INTEGER NOT NULL,
    last INTEGER NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX steps_of_author ON steps (author, undone, id);
