"""The commands that start no cluster and read no run, on a usual input and on ten times that."""

import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from figure import Figure, growth, over_release
from trees import Tree, current, released, scratch

from hivebench.paths import SHIPPED

_JOIN = (
    "SELECT shelf, count(*) AS n FROM loans JOIN books ON book_id = id WHERE price > {} GROUP BY shelf ORDER BY shelf"
)


def command_figures() -> Iterator[Figure]:
    yield over_release("`--help`", current().median_seconds("--help"), released().median_seconds("--help"), "0.3×")
    yield from _beside_release(
        "`plan` of 100 queries", lambda tree, n: tree.median_seconds("plan", _workload(100 * n)), "0.2×"
    )
    yield from _beside_release("`merge` of 10 queries", lambda tree, n: tree.median_seconds("merge", _workload(10 * n)))
    yield from _beside_release("`generate` of skewed ORC at scale 0.1", _generate)
    yield growth("`import` of a log of 10 MB", _import(10), _import(100))
    yield Figure("`init`", f"{current().hivebench('init', scratch() / 'example').seconds:.2f} s", "")
    yield Figure("`schema`", f"{current().median_seconds('schema'):.2f} s", "")


def _beside_release(name: str, seconds: Callable[[Tree, int], float], target: str = "") -> Iterator[Figure]:
    usual, tenfold = seconds(current(), 1), seconds(current(), 10)
    yield growth(name, usual, tenfold)
    yield over_release(f"{name}, ten times", tenfold, seconds(released(), 10), target)


def _workload(queries: int) -> Path:
    """Each query has an expected file."""
    if not (folder := scratch() / f"queries-{queries}").exists():
        shutil.copytree(
            released().folder / "workloads/example", folder, ignore=shutil.ignore_patterns("queries", "expected")
        )
        for kind, suffix, text in (("queries", "sql", _JOIN), ("expected", "csv", "shelf,n\ntravel,{}\n")):
            (folder / kind).mkdir()
            for number in range(queries):
                (folder / kind / f"q{number}.{suffix}").write_text(text.format(number))
        (folder / "experiment.yaml").write_text("workload: .\nengines: tez\nrounds: 1\n")
    return folder / "experiment.yaml"


def _generate(tree: Tree, times: int) -> float:
    """At scales that no other part has generated."""
    file, out = scratch() / "generate.yaml", scratch() / "generated"
    file.write_text(f"scale: {0.101 * times:g}\ndatasets: {{hot: {{values: {{zipf: 1}}, format: orc}}}}\n")
    seconds = tree.hivebench("generate", file, "--out", out).seconds
    shutil.rmtree(out)
    return seconds


def _import(megabytes: int) -> float:
    """A recorded log, over and over."""
    recorded, log = (SHIPPED / "tests/recorded/logs/hiveserver2.log").read_bytes(), scratch() / "hiveserver2.log"
    log.write_bytes(recorded * (megabytes * 10**6 // len(recorded)))
    return current().hivebench("import", log, "--out", scratch() / f"imported-{megabytes}").seconds
