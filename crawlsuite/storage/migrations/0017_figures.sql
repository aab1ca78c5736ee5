CREATE INDEX crawlsuite_products_currency ON crawlsuite_products (crawler_id, currency);

-- Each benchmark as its last match saw it.
CREATE TABLE crawlsuite_matched (
    benchmark_id INTEGER PRIMARY KEY,
    hub_id INTEGER NOT NULL,
    checksum DOUBLE PRECISION NOT NULL,
    price DOUBLE PRECISION NOT NULL
);

-- When a file last gave a product's price. The hub's `updated_at` moves only with a change.
CREATE TABLE crawlsuite_price_loads (
    product_id INTEGER PRIMARY KEY,
    loaded_at TIMESTAMP NOT NULL
);
