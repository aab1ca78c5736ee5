ALTER TABLE articles ADD COLUMN markdown TEXT;
ALTER TABLE articles ADD COLUMN language TEXT;
ALTER TABLE articles ADD COLUMN is_teaser BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE articles ADD COLUMN fetched_at TIMESTAMP;
UPDATE articles SET fetched_at = updated_at;

-- Each address under which a story has been met, and the row that holds it.
CREATE TABLE crawlsuite_story_addresses (
    key TEXT NOT NULL PRIMARY KEY,
    url TEXT NOT NULL
);

-- The links that have proved to be feeds or sitemaps, and so never get a row in `articles`.
CREATE TABLE crawlsuite_feeds (
    url TEXT NOT NULL PRIMARY KEY
);
