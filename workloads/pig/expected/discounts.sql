SELECT sum(l_extendedprice * l_discount) AS given_away
FROM lineitem WHERE l_shipdate >= DATE '1996-01-01' AND l_shipdate < DATE '1997-01-01'
