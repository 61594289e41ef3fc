-- How many items came back to each supplier.
lines = LOAD $lineitem;
returned = FILTER lines BY l_returnflag == 'R';
amounts = FOREACH returned GENERATE l_suppkey, l_quantity;
suppliers = GROUP amounts BY l_suppkey;
totals = FOREACH suppliers GENERATE group AS l_suppkey, SUM(amounts.l_quantity) AS returned;
STORE totals INTO '$output';
