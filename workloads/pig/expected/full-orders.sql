SELECT l_orderkey, l_partkey, l_extendedprice
FROM lineitem WHERE l_linenumber = 7 AND l_shipmode = 'AIR' AND l_shipinstruct = 'COLLECT COD'
