-- Never timed. It takes an engine through a scan, a join, an aggregation and a sort.
SELECT o_orderpriority, l_returnflag, sum(l_extendedprice * (1 - l_discount)) AS revenue, count(*) AS line_count
FROM lineitem JOIN orders ON l_orderkey = o_orderkey
WHERE l_shipdate >= DATE '1997-01-01' AND l_shipmode <> 'AIR' AND o_comment LIKE '%a%'
GROUP BY o_orderpriority, l_returnflag
ORDER BY revenue DESC
