-- Ids are reused, so each pair also holds what its rows were when it was scored.
CREATE TABLE crawlsuite_pairs (
    benchmark_id INTEGER NOT NULL,
    product_id INTEGER NOT NULL,
    benchmark_sku TEXT NOT NULL,
    product_sku TEXT NOT NULL,
    crawler_id INTEGER NOT NULL,
    kind TEXT NOT NULL,
    score FLOAT NOT NULL,
    PRIMARY KEY (benchmark_id, product_id)
);
CREATE INDEX crawlsuite_pairs_product ON crawlsuite_pairs (product_id);

CREATE TABLE crawlsuite_verdicts (
    id {id},
    hub_id INTEGER NOT NULL,
    benchmark_sku TEXT NOT NULL,
    benchmark_name TEXT NOT NULL,
    crawler_id INTEGER NOT NULL,
    product_url TEXT,
    product_sku TEXT NOT NULL,
    is_same BOOLEAN NOT NULL,
    decided_at TIMESTAMP NOT NULL
);
CREATE INDEX crawlsuite_verdicts_benchmark ON crawlsuite_verdicts (hub_id, benchmark_sku);

-- The hub's tables have no currency, so that of a loaded file is kept for its store or hub.
CREATE TABLE crawlsuite_currencies (
    owner TEXT NOT NULL,
    owner_id INTEGER NOT NULL,
    currency TEXT NOT NULL,
    PRIMARY KEY (owner, owner_id)
);
