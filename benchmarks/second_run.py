"""How soon a run on a kept cluster gets to work."""

import time

from figure import Figure
from trees import current


def second_run_figure() -> Figure:
    """Needs a cluster from `up` that holds the dataset."""
    current().hivebench("--help")
    start = time.time()
    run = current().run("second-run", "engines: tez\nqueries: 6\nrounds: 1\nwarmups: 0")
    seconds = run.warmups[0].at.timestamp() - start
    return Figure("a run on a kept cluster, until its first job", f"{seconds:.1f} s", "", "under 5 s")
