-- A language model's replies, by the digest of what it was asked. They quote the claim, so they go
-- with it. Those of `check` and `eval` belong to no stored claim, and go by their age.
CREATE TABLE model_replies (
    digest TEXT PRIMARY KEY,
    claim  INTEGER REFERENCES claims ON DELETE CASCADE,
    time   REAL NOT NULL,
    tokens INTEGER NOT NULL,
    body   TEXT NOT NULL
);
CREATE INDEX model_replies_by_claim ON model_replies (claim, time);

CREATE TABLE model_calls (
    day   TEXT PRIMARY KEY,  -- UTC
    calls INTEGER NOT NULL
);

-- The claims that are put to the language model.
CREATE TABLE referrals (
    claim     INTEGER PRIMARY KEY REFERENCES claims ON DELETE CASCADE,
    waiting   INTEGER NOT NULL,
    built_in  TEXT NOT NULL,  -- the built-in judge's judgement of the latest evidence
    weighed   TEXT,           -- digest of the evidence on which the model last answered
    overruled TEXT            -- the built-in verdict at that time
);
CREATE INDEX referrals_waiting ON referrals (claim) WHERE waiting;
