# What does it cost each engine when one node holds most of the blocks?
# A first look: one round, so no intervals.
name: demo
scale: 0.1
queries: [1, 6, 14]
engines: [mr, tez, spark]
datasets:
  uniform: {}
  skewed: {placement: {zipf: 2}}
# A twelfth of a 100 MB/s disk, as a worker on a 2-core machine has a twelfth of an 8-core node's CPU.
cluster: {workers: 3, disk: 8 MB/s}
rounds: 1
