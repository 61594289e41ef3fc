-- What each mode of shipping carried.
lines = LOAD $lineitem;
prices = FOREACH lines GENERATE l_shipmode, l_extendedprice;
modes = GROUP prices BY l_shipmode;
totals = FOREACH modes GENERATE group AS l_shipmode, SUM(prices.l_extendedprice) AS revenue, COUNT(prices) AS line_count;
STORE totals INTO '$output';
