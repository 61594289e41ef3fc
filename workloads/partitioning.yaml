# Which way of dividing a table's rows among files lets a query skip data, and which balances its tasks?
# Q6 filters lineitem by l_shipdate, Q12 by l_shipmode, and Q1 reads nearly all of it.
# About 5 minutes for the first round on two cores. Remove `only` to run every query on every engine.
name: partitioning
queries: [1, 6, 12]
datasets:
  round-robin: {format: orc, split: round-robin}
  hash: {format: orc, split: hash}
  range: {format: orc, split: range, split_by: {lineitem: l_shipdate}}
  random-unequal: {format: orc, split: random-unequal}
  partitions: {format: orc, partitions: {lineitem: l_shipmode}}
  buckets:
    format: orc
    buckets:
      lineitem: {column: l_orderkey, count: 18}
      orders: {column: o_orderkey, count: 6}
variants:
  # Without this, Hive reads an ORC file even if its smallest and largest values rule it out.
  skipping: {hive.optimize.index.filter: true}
cluster: {workers: 3, disk: 8 MB/s}
only:
  - {engine: tez}
  - {query: 6}
