CREATE INDEX crawlsuite_prices_seen ON crawlsuite_prices (seen_at, id);
DROP INDEX crawlsuite_prices_product;
CREATE INDEX crawlsuite_prices_product ON crawlsuite_prices (crawler_id, key, id);

-- What a removed product was matched with, so that its history still bears on ours.
CREATE TABLE crawlsuite_former_matches (
    crawler_id INTEGER NOT NULL,
    key TEXT NOT NULL,
    benchmark_id INTEGER NOT NULL,
    benchmark_sku TEXT NOT NULL,
    kind TEXT NOT NULL,
    PRIMARY KEY (crawler_id, key, benchmark_id)
);

-- How far each hub's history has been reported.
CREATE TABLE crawlsuite_reported (
    hub_id INTEGER PRIMARY KEY,
    until TEXT NOT NULL,
    event_id BIGINT NOT NULL
);

-- Messages that some address has yet to get.
CREATE TABLE crawlsuite_outbox (
    id {id},
    hub_id INTEGER NOT NULL,
    written_at TEXT NOT NULL,
    entries TEXT NOT NULL,
    delivered_to TEXT NOT NULL
);
