"""A cluster is ready once a real job has run on each engine."""

import contextlib
import logging

from hivebench.cluster.managed import Managed
from hivebench.engines import ENGINES
from hivebench.engines.engine import Splits
from hivebench.engines.session import Session, Target
from hivebench.errors import ClusterError

log = logging.getLogger(__name__)

_BLOCK = 1 << 20


def prove_engines(cluster: Managed) -> None:
    cluster.hdfs.write("/hivebench/ready/numbers", [b"1\n2\n3\n"], cluster.workers[0], _BLOCK)
    with contextlib.closing(cluster.connect()) as hive:
        hive.rows("CREATE DATABASE IF NOT EXISTS hivebench_ready")
        hive.rows("CREATE EXTERNAL TABLE IF NOT EXISTS hivebench_ready.numbers (n INT) LOCATION '/hivebench/ready'")
    # HiveServer2 starts an idle Tez master of its own, which may leave no room for another.
    cluster.clear()
    for engine in ENGINES.values():
        log.info("Running a first job on %s.", engine.title)
        with Session(cluster, engine.name, {}) as session:
            rows = session.run("SELECT sum(n) FROM numbers", Target("hivebench_ready", Splits(_BLOCK, _BLOCK, 1))).rows
        if rows != [(6,)]:
            raise ClusterError(f"{engine.title} summed 1, 2 and 3 to {rows}")
