-- Which file of the user's index describes a view. It belongs to this machine, and is not merged.
CREATE TABLE indexed_views (
    frame INTEGER NOT NULL,
    view TEXT NOT NULL, -- left, which is also a frame's only image, or right
    stamp TEXT NOT NULL, -- of the files that were read
    digest INTEGER, -- of the pixels, which names the file; NULL if they could not be read
    problem TEXT NOT NULL,
    PRIMARY KEY (frame, view)
) WITHOUT ROWID;
