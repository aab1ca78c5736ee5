-- No foreign keys: the hub must stay free to delete its rows, and history outlives them.

CREATE TABLE crawlsuite_products (
    crawler_id INTEGER NOT NULL,
    key TEXT NOT NULL,
    url TEXT NOT NULL,
    status TEXT NOT NULL,
    currency TEXT,
    availability TEXT NOT NULL,
    sku_known BOOLEAN NOT NULL,
    size_known BOOLEAN NOT NULL,
    PRIMARY KEY (crawler_id, key)
);
CREATE UNIQUE INDEX crawlsuite_products_url ON crawlsuite_products (crawler_id, url);

CREATE TABLE crawlsuite_prices (
    id {id},
    crawler_id INTEGER NOT NULL,
    key TEXT NOT NULL,
    event TEXT NOT NULL,
    url TEXT NOT NULL,
    name TEXT NOT NULL,
    sku TEXT NOT NULL,
    price DECIMAL NOT NULL,
    currency TEXT,
    amount DECIMAL,
    units TEXT,
    seen_at TIMESTAMP NOT NULL
);
CREATE INDEX crawlsuite_prices_product ON crawlsuite_prices (crawler_id, key);
