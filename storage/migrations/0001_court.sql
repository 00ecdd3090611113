-- Times are seconds since 1970, UTC. A `person` is "platform:id" and a `place` is
-- "platform:server", with an empty server for direct messages.

CREATE TABLE requests (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    platform TEXT NOT NULL,
    key      TEXT NOT NULL,
    place    TEXT NOT NULL,
    asker    TEXT NOT NULL,
    author   TEXT,
    post     TEXT,
    private  INTEGER NOT NULL,
    digest   TEXT NOT NULL,  -- of the content, so that a repeat is not read again
    received REAL NOT NULL,
    due      REAL,           -- NULL once answered
    starts   INTEGER NOT NULL DEFAULT 0,
    failures INTEGER NOT NULL DEFAULT 0,
    message  TEXT,           -- the platform's reference to the answer, for editing it
    body     TEXT NOT NULL,
    reading  TEXT,
    UNIQUE (platform, key)
);
CREATE INDEX requests_waiting ON requests (due, place) WHERE due IS NOT NULL;
CREATE INDEX requests_by_place ON requests (place, received);
CREATE INDEX requests_by_asker ON requests (asker, received);
CREATE INDEX requests_by_author ON requests (author) WHERE author IS NOT NULL;
CREATE INDEX requests_by_post ON requests (post) WHERE post IS NOT NULL;
CREATE INDEX requests_by_age ON requests (received);

CREATE TABLE readings (
    digest TEXT PRIMARY KEY,
    time   REAL NOT NULL,
    body   TEXT NOT NULL
);

-- One row for a claim, however many ask about it.
CREATE TABLE claims (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    key        TEXT NOT NULL UNIQUE,
    asked      REAL NOT NULL,  -- the latest time
    opened     REAL NOT NULL,  -- when its present round of steps began
    step       INTEGER NOT NULL,  -- how many of them are done
    due        REAL,
    reopened   INTEGER NOT NULL DEFAULT 0,  -- nearby rulings not yet weighed
    unwritten  INTEGER NOT NULL DEFAULT 0,  -- a slow writer has yet to word it
    verdict    INTEGER,        -- the latest
    topic      TEXT NOT NULL,
    legitimacy REAL NOT NULL,
    folded     TEXT NOT NULL,  -- the text in lower case, for searching
    body       TEXT NOT NULL,
    compared   TEXT NOT NULL,  -- digest of the fact-checks last weighed
    weighed    TEXT NOT NULL,  -- digest of all the evidence last weighed
    prose      TEXT,
    vector     BLOB NOT NULL
);
CREATE INDEX claims_due ON claims (due) WHERE due IS NOT NULL;
CREATE INDEX claims_reopened ON claims (id) WHERE reopened > 0;
CREATE INDEX claims_unwritten ON claims (id) WHERE unwritten;
CREATE INDEX claims_by_age ON claims (asked);

CREATE TABLE evidence (
    claim   INTEGER PRIMARY KEY REFERENCES claims ON DELETE CASCADE,
    reports TEXT NOT NULL
);

CREATE TABLE verdicts (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    claim     INTEGER NOT NULL REFERENCES claims ON DELETE CASCADE,
    time      REAL NOT NULL,
    cause     TEXT NOT NULL,
    recorded  REAL,  -- what a history records: NULL for Unverified
    judgement TEXT NOT NULL
);
CREATE INDEX verdicts_by_claim ON verdicts (claim);

-- The official posts that a claim's verdicts quote, so that a deleted one can be struck out.
CREATE TABLE quotations (
    post  TEXT NOT NULL,
    claim INTEGER NOT NULL REFERENCES claims ON DELETE CASCADE,
    url   TEXT NOT NULL,
    PRIMARY KEY (post, claim)
) WITHOUT ROWID;
CREATE INDEX quotations_by_claim ON quotations (claim);

-- One request's asking of one claim.
CREATE TABLE cards (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    request    INTEGER NOT NULL REFERENCES requests ON DELETE CASCADE,
    claim      INTEGER NOT NULL REFERENCES claims,
    since      INTEGER NOT NULL,  -- the first verdict on its timeline
    legitimacy REAL,              -- the author's, where the author is a member with a history
    UNIQUE (request, claim)
);
CREATE INDEX cards_by_claim ON cards (claim);

CREATE TABLE subscriptions (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    interest     TEXT NOT NULL,
    subject      TEXT NOT NULL COLLATE NOCASE,
    card         INTEGER REFERENCES cards ON DELETE CASCADE,
    platform     TEXT NOT NULL,
    route        TEXT NOT NULL,
    target       TEXT NOT NULL,
    owner        TEXT NOT NULL,  -- the person of a DM, the place of a channel
    changes_only INTEGER NOT NULL,
    since        REAL NOT NULL,
    UNIQUE (interest, subject, platform, route, target)
);
CREATE INDEX subscriptions_by_card ON subscriptions (card);
CREATE INDEX subscriptions_by_owner ON subscriptions (owner, route);

CREATE TABLE announced (
    url         TEXT NOT NULL,
    destination TEXT NOT NULL,
    time        REAL NOT NULL,
    PRIMARY KEY (url, destination)
) WITHOUT ROWID;

-- A row is written with the change that it announces, and deleted once it has been sent.
CREATE TABLE outbox (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    nonce    TEXT NOT NULL DEFAULT (lower(hex(randomblob(12)))),
    platform TEXT NOT NULL,
    route    TEXT NOT NULL,
    target   TEXT NOT NULL,
    request  INTEGER REFERENCES requests ON DELETE CASCADE,
    card     INTEGER REFERENCES cards ON DELETE CASCADE,
    person   TEXT,  -- whose words or whose DM it is
    edit     INTEGER NOT NULL DEFAULT 0,
    created  REAL NOT NULL,
    due      REAL NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0,
    body     TEXT   -- NULL for an answer, which is drawn up afresh when it is sent
);
CREATE INDEX outbox_by_destination ON outbox (platform, route, target);
CREATE INDEX outbox_by_request ON outbox (request);
CREATE INDEX outbox_by_card ON outbox (card);

CREATE TABLE alerts (key TEXT PRIMARY KEY, time REAL NOT NULL);

CREATE TABLE servers (place TEXT PRIMARY KEY, rules TEXT NOT NULL);

CREATE TABLE overrides (
    claim    INTEGER NOT NULL REFERENCES claims ON DELETE CASCADE,
    place    TEXT NOT NULL,
    recorded REAL,
    body     TEXT NOT NULL,
    PRIMARY KEY (claim, place)
);

CREATE TABLE audit (
    id     INTEGER PRIMARY KEY,
    place  TEXT NOT NULL,
    time   REAL NOT NULL,
    person TEXT,
    action TEXT NOT NULL,
    card   INTEGER,
    detail TEXT NOT NULL
);
CREATE INDEX audit_by_place ON audit (place);
CREATE INDEX audit_by_person ON audit (person);

-- Ex-Source. A `pool` is a place, for its members, or "sites".
CREATE TABLE consents (
    source TEXT NOT NULL,
    pool   TEXT NOT NULL,
    joined INTEGER NOT NULL,
    time   REAL NOT NULL,
    PRIMARY KEY (source, pool)
) WITHOUT ROWID;

CREATE TABLE history (
    source     TEXT NOT NULL,
    pool       TEXT NOT NULL,
    post       TEXT NOT NULL,
    claim      INTEGER REFERENCES claims ON DELETE SET NULL,
    time       REAL NOT NULL,
    topic      TEXT NOT NULL,
    confidence REAL,  -- NULL, and so not counted, while the claim is Unverified
    UNIQUE (source, pool, post)
);
CREATE INDEX history_by_claim ON history (claim);
CREATE INDEX history_by_post ON history (post);
CREATE INDEX history_by_time ON history (source, pool, time);

-- Running sums, so that a change costs three rows however many sources there are: the source's
-- topic, the whole source (topic '') and the whole pool (source '').
CREATE TABLE standings (
    source TEXT NOT NULL,
    pool   TEXT NOT NULL,
    topic  TEXT NOT NULL,
    total  REAL NOT NULL,
    count  INTEGER NOT NULL,
    PRIMARY KEY (source, pool, topic)
) WITHOUT ROWID;

CREATE VIEW tally AS SELECT * FROM standings;
CREATE TRIGGER tally INSTEAD OF INSERT ON tally WHEN new.total IS NOT NULL BEGIN
    INSERT INTO standings VALUES
        (new.source, new.pool, new.topic, new.total, new.count),
        (new.source, new.pool, '', new.total, new.count),
        ('', new.pool, '', new.total, new.count)
    ON CONFLICT DO UPDATE SET total = total + excluded.total, count = count + excluded.count;
    DELETE FROM standings WHERE source = new.source AND pool = new.pool AND count = 0;
END;
CREATE TRIGGER history_added AFTER INSERT ON history BEGIN
    INSERT INTO tally VALUES (new.source, new.pool, new.topic, new.confidence, 1);
END;
CREATE TRIGGER history_corrected AFTER UPDATE OF confidence ON history
WHEN old.confidence IS NOT new.confidence BEGIN
    INSERT INTO tally VALUES
        (new.source, new.pool, new.topic, new.confidence, 1),
        (old.source, old.pool, old.topic, -old.confidence, -1);
END;
CREATE TRIGGER history_removed AFTER DELETE ON history BEGIN
    INSERT INTO tally VALUES (old.source, old.pool, old.topic, -old.confidence, -1);
END;
