-- Work on a frame names its picture by the stamp that the views' files had. These rows say which
-- pixels that was, and hold on any machine. Files that changed unread have their stamp for pixels.
CREATE TABLE pictures (
    stamp TEXT PRIMARY KEY,
    pixels TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE frame_pictures (
    frame INTEGER PRIMARY KEY,
    stamp TEXT NOT NULL, -- of its views when they were last looked at
    first TEXT -- the picture of work that names none that is known here, as in format 1
);

-- All that format 1 knew of the files, from which `first` is adopted.
CREATE TABLE old_files (
    frame INTEGER PRIMARY KEY,
    stamp TEXT,
    content TEXT,
    sample TEXT -- its hash in the dataset's fingerprint
);
INSERT INTO old_files SELECT * FROM (
    SELECT frames.key, nullif(stamp, '') AS stamp, content, (
        SELECT value FROM json_each(fingerprint) WHERE json_each.key = frames.id
    ) AS sample
    FROM frames JOIN datasets ON datasets.key = dataset
) WHERE coalesce(stamp, content, sample) IS NOT NULL;
