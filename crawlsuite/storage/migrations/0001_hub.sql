-- The tables shared with the hub application. Skipped on a database that the hub created.

CREATE TABLE crawlers (
    id {id},
    hub_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    url TEXT NOT NULL,
    selector TEXT NOT NULL,
    processing BOOLEAN NOT NULL DEFAULT FALSE,
    updated_at TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP,
    num_products INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE categories (
    id {id},
    hub_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    embedding {blob},
    created_at TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP,
    updated_at TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE UNIQUE INDEX categories_hub_name ON categories (hub_id, lower(name));

CREATE TABLE products (
    id {id},
    crawler_id INTEGER NOT NULL REFERENCES crawlers (id),
    name TEXT NOT NULL,
    sku TEXT NOT NULL,
    category TEXT,
    units TEXT,
    price DECIMAL NOT NULL,
    amount DECIMAL,
    description TEXT,
    url TEXT,
    created_at TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP,
    updated_at TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP,
    embedding {blob},
    category_id INTEGER REFERENCES categories (id),
    category_assignment_source TEXT NOT NULL DEFAULT 'automatic',
    UNIQUE (crawler_id, url)
);

CREATE TABLE product_images (
    id {id},
    product_id INTEGER NOT NULL REFERENCES products (id),
    url TEXT NOT NULL
);
CREATE INDEX product_images_product ON product_images (product_id);

CREATE TABLE benchmarks (
    id {id},
    hub_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    sku TEXT NOT NULL,
    category TEXT NOT NULL,
    units TEXT NOT NULL,
    price DECIMAL NOT NULL,
    amount DECIMAL NOT NULL,
    description TEXT NOT NULL,
    created_at TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP,
    updated_at TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP,
    embedding {blob},
    processing BOOLEAN NOT NULL DEFAULT FALSE,
    num_products INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE product_benchmark (
    product_id INTEGER NOT NULL REFERENCES products (id),
    benchmark_id INTEGER NOT NULL REFERENCES benchmarks (id),
    distance FLOAT NOT NULL,
    PRIMARY KEY (product_id, benchmark_id)
);
CREATE INDEX product_benchmark_benchmark ON product_benchmark (benchmark_id);
