-- Where a verdict was given: in the hub, or by a review. It is unknown for the earlier ones.
ALTER TABLE crawlsuite_verdicts ADD COLUMN origin TEXT;
