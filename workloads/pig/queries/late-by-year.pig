-- How many lines arrived late, by the year in which they were due.
lines = LOAD $lineitem;
late = FILTER lines BY l_receiptdate > l_commitdate;
dated = FOREACH late GENERATE SUBSTRING(l_commitdate, 0, 4) AS due_year;
years = GROUP dated BY due_year;
totals = FOREACH years GENERATE group AS due_year, COUNT(dated) AS line_count;
STORE totals INTO '$output';
