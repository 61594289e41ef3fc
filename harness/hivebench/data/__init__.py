"""Load: generate tables, skew their values, split and encode them, place their blocks, and know the right answers."""
