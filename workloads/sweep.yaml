# Which engine suits each TPC-H query, and what do uneven blocks and hot keys cost it?
# About an hour a round on two cores; 42 minutes with --datasets uniform,skewed.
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
