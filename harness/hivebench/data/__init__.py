"""Load: generate tables, cut them into blocks, place those, and know the right answers."""
