-- A request whose author erased their data while it waited. Their words go once it is answered.
ALTER TABLE requests ADD COLUMN author_erased INTEGER NOT NULL DEFAULT 0;

-- Who sent the message that a request is about, even where they do not answer for its claim.
ALTER TABLE requests ADD COLUMN sender TEXT;
CREATE INDEX requests_by_sender ON requests (sender) WHERE sender IS NOT NULL;

-- Erasure used to leave behind what was read from the author's screenshots.
UPDATE requests SET reading = json_set(reading, '$.read', NULL)
WHERE author IS NULL AND json_extract(reading, '$.read') IS NOT NULL
AND json_extract(body, '$.text') = '' AND json_array_length(body, '$.images') = 0;

-- Whether anyone has asked in public during the present round of steps.
ALTER TABLE claims ADD COLUMN public INTEGER NOT NULL DEFAULT 0;
UPDATE claims SET public = 1 WHERE id IN (
    SELECT claim FROM cards JOIN requests ON requests.id = request WHERE NOT private
);

-- A look that only a private check called for, and that changed nothing. No public card shows it.
ALTER TABLE verdicts ADD COLUMN private INTEGER NOT NULL DEFAULT 0;

-- How often the look that is due has been started.
ALTER TABLE claims ADD COLUMN attempts INTEGER NOT NULL DEFAULT 0;

-- The key that the claim has while it is recent. A moderator's word holds for all that share it.
-- It is a digest, so the court fills it in when it opens. Until then the claim's own key stands in.
ALTER TABLE claims ADD COLUMN family TEXT;
CREATE INDEX claims_by_family ON claims (family);

-- What people had used of a limit when they erased their data: one row for each use.
CREATE TABLE used_limits (
    name   TEXT NOT NULL,
    place  TEXT NOT NULL,
    person TEXT NOT NULL,  -- a hash; empty where the limit is the whole server's
    time   REAL NOT NULL,
    until  REAL NOT NULL
);
CREATE INDEX used_limits_by_person ON used_limits (person, place, name, until);
