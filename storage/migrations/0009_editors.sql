-- A person has read the bot's verdict and stands behind its rating, in one place.
CREATE TABLE approvals (
    claim  INTEGER NOT NULL REFERENCES claims ON DELETE CASCADE,
    place  TEXT NOT NULL,
    rating TEXT NOT NULL,
    PRIMARY KEY (claim, place)
) WITHOUT ROWID;
CREATE TRIGGER approvals_lapse AFTER INSERT ON verdicts BEGIN
    DELETE FROM approvals
    WHERE claim = new.claim AND rating IS NOT json_extract(new.judgement, '$.rating');
END;

-- A place that strikes evidence gets a copy of the case, so that no other place is affected.
CREATE TABLE strikes (
    claim INTEGER PRIMARY KEY REFERENCES claims ON DELETE CASCADE,
    place TEXT NOT NULL,
    body  TEXT NOT NULL
);

-- Disputes that are open, or whose review message has yet to show the outcome.
CREATE TABLE disputes (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    card    INTEGER NOT NULL REFERENCES cards ON DELETE CASCADE,
    person  TEXT NOT NULL,
    time    REAL NOT NULL,
    reason  TEXT NOT NULL,
    source  TEXT,
    channel TEXT NOT NULL,
    message TEXT,  -- the platform's reference to the review message
    closed  INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX disputes_by_card ON disputes (card);
CREATE INDEX disputes_by_person ON disputes (person);

CREATE INDEX overrides_by_place ON overrides (place);

-- The bot's own words, where an editor has changed them.
ALTER TABLE x_drafts ADD COLUMN drafted TEXT;
-- The bot's own rating, where the draft shows one. To approve the draft is to approve that.
ALTER TABLE x_drafts ADD COLUMN rating TEXT;
