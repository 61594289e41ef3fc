-- A script as for beeline. All of it is timed, and DuckDB checks the rows of its last query.
SET hive.auto.convert.join=true;

CREATE TEMPORARY TABLE recent AS
SELECT book_id, datediff(returned, lent) AS days
FROM loans
WHERE lent >= DATE '${hivevar:since}';

SELECT shelf, count(*) AS loan_count, max(days) AS longest
FROM recent JOIN books ON book_id = id
GROUP BY shelf
ORDER BY loan_count DESC, shelf;
