# How much of the cost of uneven placement is owed to the emulated disk limit?
# About 10 minutes for the first round on two cores. Remove `only` to run every query on every engine.
name: sensitivity
queries: [6, 14]
datasets:
  uniform: {}
  skewed: {placement: {zipf: 2}}
clusters:
  4 MB/s: {disk: 4 MB/s}
  8 MB/s: {disk: 8 MB/s}
  16 MB/s: {disk: 16 MB/s}
  no limit: {}
only:
  - {engine: tez}
  - {cluster: no limit, query: 6}
