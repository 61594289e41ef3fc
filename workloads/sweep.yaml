# Which engine suits each TPC-H query, and what do uneven blocks and hot keys cost it?
# About 40 minutes a round on two cores with --datasets uniform,skewed, and half as much again for hot-keys.
name: sweep
scale: 0.1
engines: [mr, tez, spark]
datasets:
  uniform: {}
  skewed: {placement: {zipf: 2}}
  hot-keys: {values: {zipf: 1}}
# A twelfth of a 100 MB/s disk, as a worker on a 2-core machine has a twelfth of an 8-core node's CPU.
cluster: {workers: 3, disk: 8 MB/s}
rounds: 3
