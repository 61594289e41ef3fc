-- One join of a large table with a small one. No filter thins out the rows of a hot part.
SELECT p_brand, count(*) AS line_count, sum(l_extendedprice) AS revenue
FROM lineitem JOIN part ON l_partkey = p_partkey
GROUP BY p_brand
