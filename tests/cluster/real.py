"""What the tests on a real cluster share."""

import contextlib
import os
import subprocess

import psutil
import pytest
from conftest import COMMAND

from hivebench.cluster import manager
from hivebench.experiment.model import ClusterSpec
from hivebench.paths import cache

BACKEND = os.environ.get("HIVEBENCH_TEST_BACKEND") or "local"


@contextlib.contextmanager
def kept_cluster(spec=None):
    if manager.kept_cluster():
        pytest.fail("These tests would stop the cluster that is up: run `hivebench cluster down` first")
    try:
        yield manager.up(manager.shape_for(spec or ClusterSpec(), BACKEND), prove=lambda cluster: None)
    finally:
        manager.down()


def cluster_processes():
    """Every process of a local cluster, found without the harness's help: they all work in its folder."""
    found = []
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            if process.cwd().startswith(str(cache("clusters"))):
                found.append(process)
    return found


@contextlib.contextmanager
def running_until(line, *arguments, cwd, command=COMMAND):
    with subprocess.Popen([*command, *map(str, arguments)], cwd=cwd, stderr=subprocess.PIPE, text=True) as process:
        try:
            await_line(process, line)
            yield process
        finally:
            process.kill()


def await_line(process, line):
    printed = []
    for each in process.stderr:
        if line in each:
            return
        printed.append(each)
    pytest.fail(f"It ended without printing {line!r}:\n{''.join(printed)}")
