-- Keys, names, paths and stamps belong to one study file; the fingerprint holds everywhere.
CREATE TABLE datasets (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    layout TEXT NOT NULL,
    options TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    absolute_path TEXT NOT NULL,
    relative_path TEXT NOT NULL
);

CREATE TABLE frame_details (
    key INTEGER PRIMARY KEY,
    details TEXT NOT NULL UNIQUE
);

CREATE TABLE frames (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    dataset INTEGER NOT NULL,
    id TEXT NOT NULL,
    position INTEGER NOT NULL,
    sequence TEXT NOT NULL,
    has_truth INTEGER NOT NULL,
    files TEXT NOT NULL,
    details INTEGER NOT NULL,
    gone INTEGER NOT NULL DEFAULT 0, -- no longer on disk; the row stays for its tags
    stamp TEXT, -- its files' sizes and times when they were last read
    content TEXT, -- a hash of its files, once it has been scored
    UNIQUE (dataset, id)
);

-- What the rules need to know of an outline on a frame, so that they need no files.
CREATE TABLE extents (
    frame INTEGER NOT NULL,
    outline INTEGER NOT NULL, -- 0 is the whole frame; a union is its outlines' exclusive or
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    drawn INTEGER NOT NULL,
    pixels INTEGER NOT NULL, -- once carried to the view that is scored
    truth_pixels INTEGER NOT NULL,
    PRIMARY KEY (frame, outline)
) WITHOUT ROWID;
