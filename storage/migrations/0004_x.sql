-- Times are seconds since the epoch; days are UTC dates.

CREATE TABLE x_spending (
    day TEXT NOT NULL,
    purpose TEXT NOT NULL,
    dollars REAL NOT NULL,
    PRIMARY KEY (day, purpose)
) WITHOUT ROWID;

-- What has been read today, since X bills an item once a day.
CREATE TABLE x_billed (
    day TEXT NOT NULL,
    item TEXT NOT NULL,
    PRIMARY KEY (day, item)
) WITHOUT ROWID;

-- No text: that is in the requests. `under` is the post that it replies to or quotes, else itself.
CREATE TABLE x_mentions (
    id TEXT PRIMARY KEY,
    original TEXT NOT NULL,
    person TEXT NOT NULL,
    under TEXT NOT NULL,
    bystanders TEXT NOT NULL,
    time REAL NOT NULL,
    answered INTEGER NOT NULL,
    card INTEGER
);
CREATE INDEX x_mentions_by_original ON x_mentions (original);
CREATE INDEX x_mentions_by_person ON x_mentions (person);
CREATE INDEX x_mentions_by_under ON x_mentions (under);

-- The posts whose text a mention brought into the database, and when X last showed each.
CREATE TABLE x_held (
    mention TEXT NOT NULL REFERENCES x_mentions ON DELETE CASCADE,
    post TEXT NOT NULL,
    author TEXT NOT NULL,
    seen TEXT NOT NULL,
    PRIMARY KEY (mention, post)
) WITHOUT ROWID;
CREATE INDEX x_held_by_post ON x_held (post);

CREATE TABLE x_people (
    id TEXT PRIMARY KEY,
    wish TEXT NOT NULL CHECK (wish IN ('follow', 'stop'))
) WITHOUT ROWID;

-- Everything that goes out. AUTOINCREMENT keeps an old approval from landing on a new draft.
CREATE TABLE x_drafts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    claim TEXT NOT NULL,
    person TEXT,
    mention TEXT,
    card INTEGER,
    state TEXT NOT NULL,
    created REAL NOT NULL,
    announced INTEGER NOT NULL DEFAULT 0,
    decided_by TEXT,
    tried REAL,
    posted TEXT,
    outcome TEXT
);
CREATE INDEX x_drafts_by_state ON x_drafts (state);
CREATE INDEX x_drafts_by_person ON x_drafts (person);
CREATE INDEX x_drafts_by_card ON x_drafts (card);
CREATE INDEX x_drafts_by_posted ON x_drafts (posted);
