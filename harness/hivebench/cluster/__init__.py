"""Start: a running cluster, as containers or as plain processes, and the clients that talk to it."""
