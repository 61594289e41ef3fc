# What a nightly job looks like; it's run with beeline -f.
!set outputformat csv2
USE shop;
SET hive.execution.engine=tez;
SET tez.queue.name=nightly;
SET shop.flag=leaked; -- no later script may see this
SET hivevar:excluded=nail; -- the nail; it's not counted

DROP TABLE IF EXISTS priced;
CREATE TEMPORARY TABLE priced STORED AS ORC AS
SELECT id, kind, price FROM shop.items
WHERE coalesce(name, '') <> '${hivevar:excluded}; long' /* a comment; with a semicolon */ AND price >= ${hivevar:least};

CREATE VIEW lines_sold AS
SELECT item, quantity FROM sales WHERE town <> 'it\'s; nowhere';

CREATE TABLE takings (kind STRING, amount DECIMAL(12,2));
INSERT OVERWRITE TABLE takings
SELECT kind, sum(price * quantity) FROM priced JOIN lines_sold ON id = item GROUP BY kind;

SELECT kind, amount FROM takings
