CREATE TABLE crawlsuite_runs (
    id {id},
    spider TEXT NOT NULL,
    subject TEXT NOT NULL,
    status TEXT NOT NULL,
    started_at TIMESTAMP NOT NULL,
    finished_at TIMESTAMP,
    account TEXT NOT NULL
);
CREATE INDEX crawlsuite_runs_subject ON crawlsuite_runs (subject, status);

CREATE TABLE crawlsuite_checkpoints (
    task TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    saved_at TIMESTAMP NOT NULL,
    PRIMARY KEY (task, key)
);
