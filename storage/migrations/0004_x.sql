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
CREATE INDEX x_drafts_by_posted ON x_drafts (posted);
