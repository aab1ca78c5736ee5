-- When each person was listed in each city. Times are text, as in `attorneys`.
CREATE TABLE crawlsuite_presence (
    uuid TEXT NOT NULL,
    city TEXT NOT NULL,
    source TEXT NOT NULL,
    is_result BOOLEAN NOT NULL,
    first_seen_at TEXT,
    last_seen_at TEXT,
    unlisted_at TEXT,
    returned_at TEXT,
    PRIMARY KEY (uuid, city)
);

-- Nothing says when the stored people were first seen, nor last in which of several cities.
-- One with no city of their own has only been on a sponsored card.
INSERT INTO crawlsuite_presence (uuid, city, source, is_result, last_seen_at)
SELECT seen.uuid, seen.city, 'superlawyers', attorneys.city IS NOT NULL,
    CASE WHEN count(*) OVER (PARTITION BY seen.uuid) = 1 THEN attorneys.scraped_at END
FROM (SELECT DISTINCT uuid, city FROM crawlsuite_sightings) AS seen
JOIN attorneys ON attorneys.uuid = seen.uuid;

CREATE TABLE crawlsuite_moves (
    id {id},
    uuid TEXT NOT NULL,
    moved_at TEXT NOT NULL,
    previous_firm_name TEXT,
    previous_address TEXT
);
