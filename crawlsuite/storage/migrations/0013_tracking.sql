-- What a person has asked a refresh to do with a store.
CREATE TABLE crawlsuite_tracking (
    crawler_id INTEGER PRIMARY KEY,
    is_added BOOLEAN NOT NULL,
    is_paused BOOLEAN NOT NULL,
    pages TEXT
);
