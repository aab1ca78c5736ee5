-- Loaded values that the hub's tables have no column for. Ids are reused, so each row also holds
-- the owner, SKU and URL of the row that it describes.
CREATE TABLE crawlsuite_benchmark_details (
    row_id INTEGER PRIMARY KEY,
    hub_id INTEGER NOT NULL,
    sku TEXT NOT NULL,
    brand TEXT,
    gtin TEXT,
    mpn TEXT,
    cost FLOAT
);

CREATE TABLE crawlsuite_product_details (
    row_id INTEGER PRIMARY KEY,
    crawler_id INTEGER NOT NULL,
    sku TEXT NOT NULL,
    url TEXT,
    brand TEXT,
    gtin TEXT,
    mpn TEXT
);
