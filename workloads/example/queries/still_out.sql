-- This one is checked against expected/still_out.csv.
SELECT title, reader, lent
FROM loans JOIN books ON book_id = id
WHERE returned IS NULL
ORDER BY lent;
