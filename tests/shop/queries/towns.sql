SELECT town, count(item) AS known, sum(quantity) AS sold FROM sales GROUP BY town ORDER BY sold DESC LIMIT 3;
