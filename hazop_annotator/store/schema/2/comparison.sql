-- What was last compared and gated in this file, for its report. It is not merged.
CREATE TABLE last_comparisons (
    kind TEXT PRIMARY KEY, -- compare or gate
    candidate TEXT NOT NULL,
    baseline TEXT NOT NULL,
    terms TEXT NOT NULL -- the metric, or the policy as JSON
) WITHOUT ROWID;

-- A stereo score has gained figures: 8 of depth, and inside a region 7 more. In older scores they
-- are unknown. Eight bytes of 255 are a NaN.
UPDATE scores
SET record = CAST(
    record || replace(hex(zeroblob(4 * iif(region = 0, 8, 15))), '0', x'ff') AS BLOB
)
WHERE (SELECT value FROM study WHERE key = 'task') = 'stereo';
