SELECT a.l_partkey AS first_part, b.l_partkey AS second_part, count(DISTINCT a.l_orderkey) AS order_count
FROM lineitem a JOIN lineitem b ON a.l_orderkey = b.l_orderkey AND a.l_partkey < b.l_partkey
GROUP BY a.l_partkey, b.l_partkey
HAVING count(DISTINCT a.l_orderkey) > 1
ORDER BY order_count DESC, first_part, second_part
LIMIT 100
