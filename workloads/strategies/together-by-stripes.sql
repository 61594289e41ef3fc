-- The same by stripes: a record is shuffled for each part, with the list of those that were ordered beside it.
-- Grouping by pair would shuffle again, so each pair is counted as a run in the part's sorted stripe.
WITH baskets AS (SELECT collect_set(CAST(l_partkey AS STRING)) AS parts FROM lineitem GROUP BY l_orderkey),
stripes AS (
  SELECT part, sort_array(split(concat_ws(',', collect_list(concat_ws(',', parts))), ',')) AS stripe
  FROM baskets LATERAL VIEW explode(parts) firsts AS part
  GROUP BY part)
SELECT CAST(part AS BIGINT) AS first_part, CAST(other AS BIGINT) AS second_part,
  place + 2 - find_in_set(other, concat_ws(',', stripe)) AS order_count
FROM stripes LATERAL VIEW posexplode(stripe) seconds AS place, other
WHERE stripe[place - 1] = other AND NOT stripe[place + 1] <=> other AND CAST(part AS BIGINT) < CAST(other AS BIGINT)
ORDER BY order_count DESC, first_part, second_part
LIMIT 100
