"""Cuts tables into files of one HDFS block each, at line ends, so that no task reads past its block."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from hivebench.data.tpch import Source

BLOCKS_PER_WORKER = 6
_LARGEST_BLOCK = 128 << 20
_LONGEST_LINE = 1024


@dataclass(frozen=True)
class Piece:
    name: str
    source: Path
    start: int
    end: int

    def chunks(self) -> Iterator[bytes]:
        with self.source.open("rb") as file:
            file.seek(self.start)
            for position in range(self.start, self.end, 1 << 20):
                yield file.read(min(1 << 20, self.end - position))


def block_size(sources: dict[str, Source], workers: int) -> int:
    largest = max(source.bytes for source in sources.values())
    wanted = largest / (BLOCKS_PER_WORKER * workers) + _LONGEST_LINE
    # HDFS wants a whole number of its 512-byte checksum chunks.
    return min(_LARGEST_BLOCK, math.ceil(wanted / 512) * 512)


def cut(source: Source, block_size: int) -> list[Piece]:
    count = math.ceil(source.bytes / (block_size - _LONGEST_LINE))
    edges = [0]
    with source.path.open("rb") as file:
        for number in range(1, count):
            file.seek(source.bytes * number // count)
            file.readline()
            edges.append(file.tell())
    spans = itertools.pairwise([*edges, source.bytes])
    return [Piece(f"part-{number:05}.tbl", source.path, start, end) for number, (start, end) in enumerate(spans)]
