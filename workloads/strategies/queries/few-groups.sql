-- Seven groups.
SELECT l_shipmode, sum(l_extendedprice) AS revenue
FROM lineitem
GROUP BY l_shipmode
ORDER BY revenue DESC
LIMIT 10
