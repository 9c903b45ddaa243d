-- These files may now be read in another way (datasets/rereading.py). No file has the empty stamp,
-- so the next refresh looks at them, and outdates the scores of those that are.
UPDATE frames SET stamp = ''
WHERE (
    files LIKE '%.tif%' OR files LIKE '%.pgm"%' OR files LIKE '%.pnm"%' OR files LIKE '%.npy"%'
    OR files LIKE '%.pfm"%' AND details IN (
        SELECT key FROM frame_details
        WHERE json_extract(details, '$.truth') IS NOT NULL
        AND json_extract(details, '$.truth.absolute') IS NULL
    )
) AND (stamp IS NOT NULL OR key IN (SELECT frame FROM cue_scores));

DELETE FROM cue_scores WHERE frame IN (SELECT key FROM frames WHERE stamp = '');
