-- The digest covers the model, the text and the vector, so a stale row here vouches for nothing.

CREATE TABLE crawlsuite_embeddings (
    owner TEXT NOT NULL,
    row_id INTEGER NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (owner, row_id)
);
