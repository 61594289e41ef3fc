SELECT *, '${hiveconf:shop.flag}' AS flag FROM items;
