# What happens to a shuffle join when a few keys own most rows?
# About 5 minutes for the first round on two cores. Remove `only` to run every query on every engine.
name: value-skew
queries: [9, 13, 17]
datasets:
  uniform: {}
  zipf-1: {values: {zipf: 1}}
  zipf-2: {values: {zipf: 2}}
variants:
  # At this scale Hive would broadcast one side of each join and use one reducer, so skew would meet no shuffle.
  shuffle-join: {hive.auto.convert.join: false, mapreduce.job.reduces: 4}
only:
  - {engine: tez}
  - {query: 13}
