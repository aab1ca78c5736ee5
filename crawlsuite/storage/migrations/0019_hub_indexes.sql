-- The hub's own migrations lack these. Without the first, removing a product reads every image.
CREATE INDEX IF NOT EXISTS product_images_product ON product_images (product_id);
CREATE INDEX IF NOT EXISTS product_benchmark_benchmark ON product_benchmark (benchmark_id);
