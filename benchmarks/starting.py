"""`cluster up`, which starts a cluster and then a session of each engine, in this tree and in the released one."""

from collections.abc import Iterator
from statistics import mean

from figure import Figure, over_release
from trees import Timed, Tree, current, released

_FIRST_JOB = "Running a first job on"


def starting_figures() -> Iterator[Figure]:
    # Each goes first once.
    first, *theirs, last = map(_up, [current(), released(), released(), current()])
    for name, our_line, their_line in (
        ("cluster start", "Starting HDFS", "Starting HDFS"),
        ("a new session of Tez until its first job ends", f"{_FIRST_JOB} Tez", f"{_FIRST_JOB} Tez"),
        ("the same on Spark", f"{_FIRST_JOB} Hive on Spark", f"{_FIRST_JOB} Spark"),
    ):
        ours = mean(each.span(our_line) for each in (first, last))
        yield over_release(name, ours, mean(each.span(their_line) for each in theirs), "0.6×")


def _up(tree: Tree) -> Timed:
    try:
        return tree.hivebench("cluster", "up", "--backend", "local")
    finally:
        tree.hivebench("cluster", "down")
