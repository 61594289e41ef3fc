-- How many lines each nation's suppliers sent by rail. It joins a second table.
lines = LOAD $lineitem;
suppliers = LOAD $supplier;
by_rail = FILTER lines BY l_shipmode == 'RAIL';
sent = FOREACH by_rail GENERATE l_suppkey;
homes = FOREACH suppliers GENERATE s_suppkey, s_nationkey;
joined = JOIN sent BY l_suppkey, homes BY s_suppkey;
nations = GROUP joined BY s_nationkey;
totals = FOREACH nations GENERATE group AS s_nationkey, COUNT(joined) AS line_count;
STORE totals INTO '$output';
