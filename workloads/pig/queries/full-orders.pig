-- The seventh lines that were flown and paid for on delivery. It needs no shuffle.
lines = LOAD $lineitem;
seventh = FILTER lines BY l_linenumber == 7 AND l_shipmode == 'AIR' AND l_shipinstruct == 'COLLECT COD';
listed = FOREACH seventh GENERATE l_orderkey, l_partkey, l_extendedprice;
STORE listed INTO '$output';
