-- Where in the image a frame's score has its errors (see tasks/grids.py). It is apart from the
-- score so that a score set stays quick to read, and holds while the score has the same head.
CREATE TABLE error_grids (
    series INTEGER NOT NULL,
    frame INTEGER NOT NULL,
    head BLOB NOT NULL, -- the start of the score's record
    grid BLOB NOT NULL,
    PRIMARY KEY (series, frame)
) WITHOUT ROWID;

-- A tiny picture of a frame, which holds while the frame has that content.
CREATE TABLE signatures (
    frame INTEGER PRIMARY KEY,
    content TEXT NOT NULL,
    signature BLOB NOT NULL
);
