-- What a year's discounts came to.
lines = LOAD $lineitem;
shipped = FILTER lines BY l_shipdate >= '1996-01-01' AND l_shipdate < '1997-01-01';
amounts = FOREACH shipped GENERATE l_extendedprice * l_discount AS amount;
whole = GROUP amounts ALL;
totals = FOREACH whole GENERATE SUM(amounts.amount) AS given_away;
STORE totals INTO '$output';
