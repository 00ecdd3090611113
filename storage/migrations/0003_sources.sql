-- Times are seconds since the epoch.

CREATE TABLE cursors (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE freshness (
    source TEXT PRIMARY KEY,
    succeeded REAL,
    error TEXT,
    failures INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;

-- Pages that a feed or a sitemap named. `due` is NULL once a page has been read.
CREATE TABLE crawl (
    url TEXT PRIMARY KEY,
    source TEXT NOT NULL,
    news INTEGER NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0,
    due REAL
);
CREATE INDEX crawl_due ON crawl (source, news, due) WHERE due IS NOT NULL;

CREATE TABLE accounts (
    platform TEXT NOT NULL,
    handle TEXT NOT NULL COLLATE NOCASE,
    name TEXT NOT NULL,
    aliases TEXT NOT NULL,
    wikidata TEXT,
    PRIMARY KEY (platform, handle)
);

-- What Wikidata said of a name. An empty list is an answer too.
CREATE TABLE account_lookups (
    name TEXT PRIMARY KEY,
    accounts TEXT NOT NULL,
    time REAL NOT NULL
);

CREATE TABLE watched_accounts (
    platform TEXT NOT NULL,
    handle TEXT NOT NULL COLLATE NOCASE,
    name TEXT NOT NULL,
    until REAL NOT NULL,
    polled REAL,
    cursor TEXT,
    PRIMARY KEY (platform, handle)
);

-- `seen` is when the platform last showed the post: NULL for an imported one not yet looked up.
CREATE TABLE official_posts (
    number INTEGER PRIMARY KEY,
    platform TEXT NOT NULL,
    handle TEXT NOT NULL COLLATE NOCASE,
    id TEXT NOT NULL,
    text TEXT NOT NULL,
    time REAL NOT NULL,
    url TEXT,
    author TEXT,
    imported INTEGER NOT NULL,
    seen REAL,
    UNIQUE (platform, handle, id)
);
CREATE INDEX official_posts_id ON official_posts (platform, id);

CREATE VIRTUAL TABLE official_posts_text USING fts5 (
    text, content = official_posts, content_rowid = number, tokenize = 'porter unicode61'
);
CREATE TRIGGER official_posts_insert AFTER INSERT ON official_posts BEGIN
    INSERT INTO official_posts_text (rowid, text) VALUES (new.number, new.text);
END;
CREATE TRIGGER official_posts_delete AFTER DELETE ON official_posts BEGIN
    INSERT INTO official_posts_text (official_posts_text, rowid, text)
    VALUES ('delete', old.number, old.text);
END;
CREATE TRIGGER official_posts_update AFTER UPDATE OF text ON official_posts
WHEN old.text != new.text BEGIN
    INSERT INTO official_posts_text (official_posts_text, rowid, text)
    VALUES ('delete', old.number, old.text);
    INSERT INTO official_posts_text (rowid, text) VALUES (new.number, new.text);
END;
