-- The publisher's own words for a rating, where they are not the rating's name. Earlier versions
-- dropped them, which NULL records.
ALTER TABLE factchecks ADD COLUMN label TEXT DEFAULT '';
UPDATE factchecks SET label = NULL WHERE rating IS NOT NULL AND publisher != 'PolitiFact';
