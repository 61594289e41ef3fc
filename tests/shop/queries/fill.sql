-- No query, and a partition, which DuckDB does not have.
CREATE TABLE heavy (id INT) PARTITIONED BY (batch STRING);
INSERT OVERWRITE TABLE heavy PARTITION (batch = 'first') SELECT id FROM items WHERE weight > 1;
