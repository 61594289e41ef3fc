-- Hive cuts the fraction off, and DuckDB rounds.
SELECT sum(CAST(price AS INT)) AS whole FROM items;
