CREATE TABLE crawlsuite_jobs (
    id {id},
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    subject TEXT NOT NULL,
    digest TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'waiting',
    messages INTEGER NOT NULL DEFAULT 1,
    attempts INTEGER NOT NULL DEFAULT 0,
    strikes INTEGER NOT NULL DEFAULT 0,
    progress INTEGER NOT NULL DEFAULT 0,
    node TEXT,
    run_id INTEGER,
    outcome TEXT,
    created_at TIMESTAMP NOT NULL,
    updated_at TIMESTAMP NOT NULL,
    arguments TEXT NOT NULL
);
CREATE INDEX crawlsuite_jobs_queue ON crawlsuite_jobs (status, kind, subject, id);
CREATE INDEX crawlsuite_jobs_digest ON crawlsuite_jobs (digest, status);
