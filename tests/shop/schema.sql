CREATE DATABASE IF NOT EXISTS shop;
USE shop;

DROP TABLE IF EXISTS items;
CREATE EXTERNAL TABLE `items`(
  `id` int COMMENT 'the key; never NULL',
  `name` string,
  `kind` varchar(8),
  `code` char(3),
  `price` decimal(8,2),
  `weight` double,
  `rating` float,
  `stock` smallint,
  `fragile` boolean,
  `date` date,
  `updated` timestamp,
  PRIMARY KEY (id) DISABLE NOVALIDATE)
ROW FORMAT DELIMITED FIELDS TERMINATED BY ';'
LOCATION 'hdfs://elsewhere/items';

CREATE TABLE shop.sales (item INT, quantity TINYINT) PARTITIONED BY (town STRING);
CREATE TABLE returns (item INT, reason STRING);
