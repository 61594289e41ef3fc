# Does lowering the replication factor leave hot spots, and does balanced deletion avoid them?
# About 5 minutes for the first round on two cores. Remove `only` to run every query on every engine.
name: replication
queries: [1, 6, 14]
datasets:
  balanced: {replication: 2, placement: {lowered_from: 4, deletion: balanced}}
  by-hdfs: {replication: 2, placement: {lowered_from: 4, deletion: hdfs}}
# Four workers on two cores have a sixteenth of an 8-core node's CPU each, so they get as much of its 100 MB/s disk.
cluster: {workers: 4, disk: 6.25 MB/s}
only:
  - {engine: tez}
  - {query: 6}
