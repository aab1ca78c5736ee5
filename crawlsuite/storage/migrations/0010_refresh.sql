ALTER TABLE crawlsuite_products ADD COLUMN checked_at TIMESTAMP;

-- What a removed product needs, should it come back.
CREATE TABLE crawlsuite_removed (
    crawler_id INTEGER NOT NULL,
    key TEXT NOT NULL,
    product TEXT NOT NULL,
    has_manual_category BOOLEAN NOT NULL,
    category TEXT,
    PRIMARY KEY (crawler_id, key)
);

-- What one crawl of a store leaves for the next.
CREATE TABLE crawlsuite_stores (
    crawler_id INTEGER PRIMARY KEY,
    sources TEXT NOT NULL,
    dead TEXT NOT NULL
);
INSERT INTO crawlsuite_stores
    SELECT crawlers.id, '["feed"]', '[]' FROM crawlers JOIN crawlsuite_runs AS runs ON runs.id = (
        SELECT max(id) FROM crawlsuite_runs
        WHERE subject = 'store ' || crawlers.selector AND status = 'complete'
    )
    WHERE replace(runs.account, 'come from the platform', '') != runs.account;
