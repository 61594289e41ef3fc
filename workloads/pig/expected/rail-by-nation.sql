SELECT s_nationkey, count(*) AS line_count
FROM lineitem JOIN supplier ON l_suppkey = s_suppkey WHERE l_shipmode = 'RAIL' GROUP BY s_nationkey
