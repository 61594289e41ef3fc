-- The parts that were most often ordered together, by pairs: a record is shuffled for each pair in each order.
WITH baskets AS (SELECT collect_set(l_partkey) AS parts FROM lineitem GROUP BY l_orderkey)
SELECT first_part, second_part, count(*) AS order_count
FROM baskets
  LATERAL VIEW explode(parts) firsts AS first_part
  LATERAL VIEW explode(parts) seconds AS second_part
WHERE first_part < second_part
GROUP BY first_part, second_part
HAVING count(*) > 1
ORDER BY order_count DESC, first_part, second_part
LIMIT 100
