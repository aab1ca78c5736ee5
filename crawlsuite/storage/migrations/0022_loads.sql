-- Loads that have begun to write and have not ended. The store is null for benchmarks.
CREATE TABLE crawlsuite_unfinished_loads (
    id {id},
    hub_id INTEGER NOT NULL,
    crawler_id INTEGER,
    file TEXT NOT NULL,
    row_count INTEGER NOT NULL,
    started_at TEXT NOT NULL
);

-- Each product's rows in the last export of the user's own shop, as JSON.
CREATE TABLE crawlsuite_shop_rows (
    hub_id INTEGER NOT NULL,
    key TEXT NOT NULL,
    cells TEXT NOT NULL,
    loaded_at TEXT NOT NULL,
    PRIMARY KEY (hub_id, key)
);

-- How far the history had come when the last good matching began, and the new offers beyond that
-- which have been reported all the same.
ALTER TABLE crawlsuite_reported ADD COLUMN matched_until TEXT;
ALTER TABLE crawlsuite_reported ADD COLUMN matched_event_id BIGINT;
ALTER TABLE crawlsuite_reported ADD COLUMN announced TEXT;
