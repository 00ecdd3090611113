-- Posts on X that a request links to, and the UTC day when X last showed each.
CREATE TABLE linked_posts (
    request INTEGER NOT NULL REFERENCES requests ON DELETE CASCADE,
    post    TEXT NOT NULL,
    url     TEXT NOT NULL,
    seen    TEXT NOT NULL,
    PRIMARY KEY (request, post)
) WITHOUT ROWID;
CREATE INDEX linked_posts_by_post ON linked_posts (post);
