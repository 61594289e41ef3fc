# For `hivebench tune`: which engine and settings make these queries fastest?
# About 90 minutes on two cores.

name: tuning
# Two plain scans and four joins. Q4 and Q13 are not searched with them, to test the signature cache.
queries: [1, 3, 6, 12, 14, 19, 4, 13]
datasets:
  scale-0.1: {}
  # Measured with what was found on the first, and not searched.
  scale-1: {scale: 1}
only:
  - {dataset: scale-0.1}
  - {engine: tez}
tune: {minutes: 15, left_out: [4, 13]}
