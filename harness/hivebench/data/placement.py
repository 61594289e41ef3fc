"""Which node holds which block."""

import math
from collections import Counter


def place(blocks: dict[str, int], shares: dict[str, float]) -> dict[str, list[str]]:
    """For each table, the node of each of its blocks. A node holds its share of every table to within
    one block, and its blocks are spread over the whole table."""
    owed = dict.fromkeys(shares, 0.0)
    placed = {}
    for table, count in blocks.items():
        exact = {node: round(share * count, 9) for node, share in shares.items()}
        held = Counter({node: math.floor(amount) for node, amount in exact.items()})
        # What rounding took from a node in earlier tables counts, so small tables do not pile up on the first.
        claims = sorted(
            (node for node in shares if exact[node] > held[node]),
            key=lambda node: held[node] - exact[node] - owed[node],
        )
        held.update(claims[: count - held.total()])
        for node in shares:
            owed[node] += exact[node] - held[node]
        turns = [
            ((turn + 0.5) / held[node], rank, node) for rank, node in enumerate(shares) for turn in range(held[node])
        ]
        placed[table] = [node for _, _, node in sorted(turns)]
    return placed
