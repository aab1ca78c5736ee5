-- What each cheap signal said of a product's page when that was last read.
CREATE TABLE crawlsuite_signals (
    crawler_id INTEGER NOT NULL,
    key TEXT NOT NULL,
    note TEXT NOT NULL,
    PRIMARY KEY (crawler_id, key)
);
ALTER TABLE crawlsuite_stores ADD COLUMN trust TEXT;
