"""What the tests on a real cluster share."""

import contextlib
import os

import psutil

from hivebench.paths import cache

BACKEND = os.environ.get("HIVEBENCH_TEST_BACKEND") or "local"


def cluster_processes():
    """Every process of a local cluster, found without the harness's help: they all work in its folder."""
    found = []
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            if process.cwd().startswith(str(cache("clusters"))):
                found.append(process)
    return found
