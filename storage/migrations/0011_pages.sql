-- The random address of a card's web page. NULL where it has none, and never will.
ALTER TABLE cards ADD COLUMN page TEXT;
CREATE UNIQUE INDEX cards_by_page ON cards (page) WHERE page IS NOT NULL;

CREATE INDEX factchecks_by_date ON factchecks (published);
