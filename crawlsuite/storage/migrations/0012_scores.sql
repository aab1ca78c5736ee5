ALTER TABLE crawlsuite_pairs ADD COLUMN reason TEXT;

-- What the model made of each likely pair, before thresholds and verdicts.
CREATE TABLE crawlsuite_scores (
    crawler_id INTEGER NOT NULL,
    benchmark_id INTEGER NOT NULL,
    product_id INTEGER NOT NULL,
    benchmark_name TEXT NOT NULL,
    product_name TEXT NOT NULL,
    score FLOAT NOT NULL,
    is_other_size BOOLEAN NOT NULL,
    reason TEXT,
    PRIMARY KEY (benchmark_id, product_id)
);
CREATE INDEX crawlsuite_scores_product ON crawlsuite_scores (product_id);

-- The rows from which a store's scores were made, so that only changes are scored again.
CREATE TABLE crawlsuite_scored (
    crawler_id INTEGER PRIMARY KEY,
    recipe TEXT NOT NULL,
    drift INTEGER NOT NULL,
    benchmarks {blob} NOT NULL,
    products {blob} NOT NULL
);

CREATE TABLE crawlsuite_words (
    model TEXT NOT NULL,
    text TEXT NOT NULL,
    vector {blob} NOT NULL,
    PRIMARY KEY (model, text)
);
