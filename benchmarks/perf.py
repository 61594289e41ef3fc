"""`make perf`: the figures of docs/performance.md, each measured beside its baseline in one run."""

import argparse
import logging
import os
import tempfile
import traceback
from collections.abc import Iterator

from batches import batch_figures
from beeline import beeline_figure
from checking import checking_figures
from commands import command_figures
from demo import demo_figures
from each_engine import engine_figures
from figure import Figure
from footprint import footprint_figures
from large_cluster import large_cluster_figures
from profiles import profile_figures, targets, time_queries
from reading import reading_figures
from reports import report_figures
from second_run import second_run_figure
from starting import starting_figures
from streaming import streaming_figures

from hivebench.cluster import lifecycle, machine
from hivebench.results.clusters import ClusterRequest


def speed_figures() -> Iterator[Figure]:
    tuned = lifecycle.up(lifecycle.shape_for(ClusterRequest(), "local"), prove=lambda cluster: None)
    try:
        yield from footprint_figures()
        yield second_run_figure()
        default = time_queries(tuned)
        yield beeline_figure(tuned, targets(tuned)[0.1])
    finally:
        lifecycle.down()
    with lifecycle.managed(lifecycle.shape_for(ClusterRequest(profile="stock"), "local")) as stock:
        yield Figure("cluster start, stock", f"{stock.start_seconds:.1f} s", f"default {tuned.start_seconds:.1f} s")
        yield from profile_figures(default, time_queries(stock))


# The demo is first, as it needs empty caches.
PARTS = {
    "demo": demo_figures,
    "starting": starting_figures,
    "commands": command_figures,
    "reports": report_figures,
    "batches": batch_figures,
    "engines": engine_figures,
    "profiles": speed_figures,
    "data": streaming_figures,
    "reading": reading_figures,
    "large": large_cluster_figures,
    "checking": checking_figures,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=PARTS, help="measure just this part")
    chosen = parser.parse_args().only or PARTS
    logging.getLogger().addHandler(logging.NullHandler())
    host, failed = machine.host(), []
    print(f"{host.processor}, {host.cores} cores, {host.memory / machine.GB:.0f} GiB; local back end\n")
    print("| Figure | Measured | From | Target |\n|---|---|---|---|")
    with lifecycle.exclusive("make perf"), tempfile.TemporaryDirectory(prefix="hivebench-perf-") as scratch:
        # That of this tree's copy.
        os.environ["XDG_CACHE_HOME"] = f"{scratch}/current.cache"
        for part in (part for part in PARTS if part in chosen):
            try:
                for figure in PARTS[part]():
                    print("|", " | ".join(figure), "|", flush=True)
            except Exception:
                # The other parts have taken, or will take, many minutes.
                traceback.print_exc()
                failed.append(part)
    if failed:
        raise SystemExit(f"These parts failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
