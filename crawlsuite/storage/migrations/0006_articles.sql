CREATE TABLE articles (
    url TEXT NOT NULL PRIMARY KEY,
    title TEXT,
    content TEXT,
    description TEXT,
    author TEXT,
    date TEXT,
    method TEXT NOT NULL,
    error TEXT,
    rank INTEGER,
    score INTEGER,
    item_id INTEGER,
    updated_at TIMESTAMP NOT NULL
);
