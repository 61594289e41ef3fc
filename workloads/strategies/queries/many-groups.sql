-- Nearly a group for each row.
SELECT l_partkey, l_shipdate, sum(l_extendedprice) AS revenue
FROM lineitem
GROUP BY l_partkey, l_shipdate
ORDER BY revenue DESC
LIMIT 10
