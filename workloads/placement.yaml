# How does the cost of uneven placement grow as one node takes more of the blocks?
# About 6 minutes for the first round on two cores. Remove `only` to run every query on every engine.
name: placement
queries: [1, 6, 14]
datasets:
  even: {}
  zipf-0.5: {placement: {zipf: 0.5}}
  zipf-1: {placement: {zipf: 1}}
  zipf-2: {placement: {zipf: 2}}
cluster: {workers: 3, disk: 8 MB/s}
only:
  - {engine: tez}
  - {query: 6}
