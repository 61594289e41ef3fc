SELECT l_shipmode, sum(l_extendedprice) AS revenue, count(*) AS line_count FROM lineitem GROUP BY l_shipmode
