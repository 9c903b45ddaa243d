CREATE TABLE algorithms (
    position INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL, -- matcher, function or results
    matcher TEXT NOT NULL, -- the registered matcher that it is, or is a variant of
    version TEXT NOT NULL,
    parameters TEXT NOT NULL
);

-- `series` is a score set's id: a hash of an algorithm's row, a protocol and a mask, which holds
-- on any machine. A record is packed (see score_records.py), so that a set is read as one array.
CREATE TABLE scores (
    series INTEGER NOT NULL,
    frame INTEGER NOT NULL,
    region INTEGER NOT NULL, -- 0 in a set of frames' scores; regions have a set of their own
    record BLOB NOT NULL,
    PRIMARY KEY (series, frame, region)
) WITHOUT ROWID;

CREATE TABLE failures (
    series INTEGER NOT NULL,
    frame INTEGER NOT NULL,
    message TEXT NOT NULL,
    PRIMARY KEY (series, frame)
) WITHOUT ROWID;

-- Estimated once. A range that someone sets is a setting in the log.
CREATE TABLE search_ranges (
    dataset INTEGER PRIMARY KEY,
    estimate INTEGER NOT NULL
);

-- Results that users added. Like a dataset's paths, they belong to this file and are not merged.
CREATE TABLE result_sources (
    algorithm TEXT NOT NULL,
    dataset INTEGER NOT NULL,
    absolute_path TEXT NOT NULL, -- a folder, a zip or one file
    relative_path TEXT NOT NULL,
    scale REAL,
    PRIMARY KEY (algorithm, dataset)
) WITHOUT ROWID;

CREATE TABLE result_files (
    algorithm TEXT NOT NULL,
    frame INTEGER NOT NULL,
    name TEXT NOT NULL, -- inside its source
    stamp TEXT NOT NULL, -- its size and time when it was last scored or compared
    PRIMARY KEY (algorithm, frame)
) WITHOUT ROWID;
