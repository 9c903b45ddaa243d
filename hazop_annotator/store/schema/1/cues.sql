-- What the cues measured of a frame. It belongs to this machine's files, and is not merged.
CREATE TABLE cue_scores (
    frame INTEGER PRIMARY KEY,
    edition TEXT NOT NULL, -- names the cues, their order and their versions
    stamp TEXT NOT NULL, -- of the files that were measured
    scores BLOB NOT NULL, -- a little-endian float32 per cue; empty if the frame was skipped
    problem TEXT NOT NULL -- what kept the frame, or its ground truth, from being measured
);
