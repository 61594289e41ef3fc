"""Deletes what finished queries leave on our cluster. Hadoop would keep it for hours, or until a session ends."""

from hivebench.cluster.backend import Backend
from hivebench.cluster.hadoop import Hdfs

# Logs are emptied first, as deleting one that a container holds open would free nothing.
_ON_A_WORKER = r"""
find logs/userlogs -type f -exec truncate --no-create --size 0 {} +
find logs/userlogs -type f -name 'syslog_*' -delete
rm -rf nm-local-dir/usercache/*/appcache/*/output/attempt_*
find nm-local-dir/usercache -path '*/blockmgr-*/shuffle_*' -type f -delete
"""


def prune(backend: Backend, hdfs: Hdfs, running: set[str]) -> None:
    """Call it only between executions, whose histories are stored by then."""
    idle = " ".join(f"! -name {application}" for application in running)
    finished = f"find logs/userlogs -mindepth 1 -maxdepth 1 {idle} -exec rm -rf {{}} +"
    for worker in backend.workers:
        backend.shell(worker, finished + _ON_A_WORKER)
    backend.trim_logs()
    hdfs.delete("/history/tez")
    # File by file, as the history server and Spark expect their folders to stay.
    for path in [*hdfs.files("/history/mr"), *hdfs.files("/history/spark")]:
        if not any(application.removeprefix("application_") in path for application in running):
            hdfs.delete(path)
