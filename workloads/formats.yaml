# What do compression, columnar formats and column statistics gain over plain text?
# About 6 minutes for the first round on two cores. Remove `only` to run every query on every engine.
name: formats
queries: [1, 3, 6]
datasets:
  text: {}
  gzip: {compression: gzip}
  parquet: {format: parquet}
  orc: {format: orc}
  orc-statistics: {format: orc, statistics: true}
cluster: {workers: 3, disk: 8 MB/s}
only:
  - {engine: tez}
  - {query: 6}
