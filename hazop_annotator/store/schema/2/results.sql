-- How added results are chosen and read, as JSON. Format 1 kept the scale, but not the pattern.
ALTER TABLE result_sources ADD COLUMN options TEXT NOT NULL DEFAULT '{}';
UPDATE result_sources SET options = json_object('scale', scale) WHERE scale IS NOT NULL;
ALTER TABLE result_sources DROP COLUMN scale;
ALTER TABLE result_sources ADD COLUMN knows_pattern INTEGER NOT NULL DEFAULT 0;
-- A hash of what the source held when it was last paired. Empty if it is no longer followed.
ALTER TABLE result_sources ADD COLUMN listing TEXT;
-- For a file of numbers: it now holds others than those that the study copied.
ALTER TABLE result_sources ADD COLUMN is_outdated INTEGER NOT NULL DEFAULT 0;

-- A hash of the stamps of the frames that the estimate was made from.
ALTER TABLE search_ranges ADD COLUMN sample TEXT;
