-- What a shop platform knows a benchmark by, kept from its export for the file that it imports.
ALTER TABLE crawlsuite_benchmark_details ADD COLUMN handle TEXT;
ALTER TABLE crawlsuite_benchmark_details ADD COLUMN option1_name TEXT;
ALTER TABLE crawlsuite_benchmark_details ADD COLUMN option1_value TEXT;
ALTER TABLE crawlsuite_benchmark_details ADD COLUMN option2_name TEXT;
ALTER TABLE crawlsuite_benchmark_details ADD COLUMN option2_value TEXT;
ALTER TABLE crawlsuite_benchmark_details ADD COLUMN option3_name TEXT;
ALTER TABLE crawlsuite_benchmark_details ADD COLUMN option3_value TEXT;
ALTER TABLE crawlsuite_benchmark_details ADD COLUMN woocommerce_id TEXT;
ALTER TABLE crawlsuite_benchmark_details ADD COLUMN regular_price FLOAT;
