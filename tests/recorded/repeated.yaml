# A short sweep of three rounds. `twin` is `uniform` under another name, so the two must not differ.
queries: [6, 14]
datasets:
  uniform: {}
  twin: {}
cluster: {workers: 3, disk: 8 MB/s}
rounds: 3
