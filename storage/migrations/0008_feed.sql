-- Each page that bulk ClaimReview has described. The digest tells which have changed since.
CREATE TABLE feed_pages (
    page TEXT PRIMARY KEY,
    digest BLOB NOT NULL,
    -- A JSON list of the `factchecks.page` of each ruling that came this way.
    indexed_as TEXT NOT NULL
) WITHOUT ROWID;

-- The pages still to be indexed, each with its rulings as JSON.
CREATE TABLE feed_queue (
    page TEXT PRIMARY KEY,
    published TEXT NOT NULL,
    checks TEXT NOT NULL
);
CREATE INDEX feed_queue_by_date ON feed_queue (published);
