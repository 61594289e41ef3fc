SELECT substr(CAST(l_commitdate AS STRING), 1, 4) AS due_year, count(*) AS line_count
FROM lineitem WHERE l_receiptdate > l_commitdate GROUP BY 1
