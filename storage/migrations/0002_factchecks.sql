-- Embeddings by the digest of their text. An import fills this first, batch by batch, so that it
-- can resume; nothing here is visible until a fact-check points at it.
CREATE TABLE vectors (
    id INTEGER PRIMARY KEY,
    digest BLOB NOT NULL UNIQUE,
    vector BLOB NOT NULL
);

-- A changed fact-check is deleted and inserted, and ids are never reused, so a running bot finds
-- what another process imported by asking for ids above the last that it saw.
CREATE TABLE factchecks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    page TEXT NOT NULL UNIQUE,
    vector INTEGER NOT NULL REFERENCES vectors (id),
    signature BLOB NOT NULL,
    topic TEXT NOT NULL,
    -- The rating as 0-100, where it counts towards the speaker's legitimacy.
    confidence REAL,
    url TEXT NOT NULL,
    statement TEXT NOT NULL,
    rating TEXT,
    ruling TEXT NOT NULL,
    speaker TEXT COLLATE NOCASE,
    stated TEXT,
    published TEXT,
    title TEXT,
    publisher TEXT NOT NULL,
    paraphrased INTEGER NOT NULL,
    text TEXT
);
CREATE INDEX factchecks_by_speaker ON factchecks (speaker, published, topic, confidence);

CREATE VIRTUAL TABLE factcheck_words USING fts5 (
    statement, title, speaker,
    content = 'factchecks', content_rowid = 'id', tokenize = 'porter unicode61 remove_diacritics 2'
);

-- Running totals for each day of publication, so that Eq. 1's overall mean needs no scan.
CREATE TABLE ruling_totals (
    published TEXT PRIMARY KEY,
    total REAL NOT NULL,
    count INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TRIGGER factcheck_added AFTER INSERT ON factchecks BEGIN
    INSERT INTO factcheck_words (rowid, statement, title, speaker)
    VALUES (new.id, new.statement, new.title, new.speaker);
    INSERT INTO ruling_totals
    SELECT new.published, new.confidence, 1 WHERE new.confidence IS NOT NULL
    ON CONFLICT DO UPDATE SET total = total + excluded.total, count = count + 1;
END;

CREATE TRIGGER factcheck_removed AFTER DELETE ON factchecks BEGIN
    INSERT INTO factcheck_words (factcheck_words, rowid, statement, title, speaker)
    VALUES ('delete', old.id, old.statement, old.title, old.speaker);
    UPDATE ruling_totals SET total = total - old.confidence, count = count - 1
    WHERE published = old.published AND old.confidence IS NOT NULL;
END;
