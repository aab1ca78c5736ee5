-- Availability becomes nullable, which SQLite can do only by rebuilding the table.

CREATE TABLE crawlsuite_products_rebuilt (
    crawler_id INTEGER NOT NULL,
    key TEXT NOT NULL,
    url TEXT NOT NULL,
    status TEXT NOT NULL,
    currency TEXT,
    availability TEXT,
    sku_known BOOLEAN NOT NULL,
    size_known BOOLEAN NOT NULL,
    variant TEXT,
    gtin TEXT,
    mpn TEXT,
    brand TEXT,
    regular_price DECIMAL,
    platform_id TEXT,
    PRIMARY KEY (crawler_id, key)
);
INSERT INTO crawlsuite_products_rebuilt
    (crawler_id, key, url, status, currency, availability, sku_known, size_known)
    SELECT crawler_id, key, url, status, currency, availability, sku_known, size_known
    FROM crawlsuite_products;
DROP TABLE crawlsuite_products;
ALTER TABLE crawlsuite_products_rebuilt RENAME TO crawlsuite_products;
CREATE UNIQUE INDEX crawlsuite_products_url ON crawlsuite_products (crawler_id, url);
