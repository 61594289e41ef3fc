"""Puts datasets on the cluster and proves that they are as asked."""

import logging
import math
import time

from hivebench.cluster.hadoop import Block
from hivebench.cluster.running import Cluster
from hivebench.data import blocks, placement, tpch
from hivebench.engines.engine import Splits
from hivebench.engines.session import Session, Target
from hivebench.errors import ClusterError
from hivebench.experiment.model import Experiment
from hivebench.experiment.workload import Workload
from hivebench.paths import digest
from hivebench.results.records import Loaded, Table

log = logging.getLogger(__name__)

_LARGEST_SPLIT = 256_000_000  # Hive's own


class Layout:
    """One dataset on one cluster."""

    def __init__(self, cluster: Cluster, experiment: Experiment, name: str) -> None:
        self.name = name
        self._cluster = cluster
        self._workload = Workload.named(experiment.workload)
        self.sources = tpch.generate(experiment.scale_of(name))
        self._block_size = blocks.block_size(self.sources, len(cluster.workers))
        self._pieces = {table: blocks.cut(source, self._block_size) for table, source in self.sources.items()}
        shares = experiment.datasets[name].placement.shares(len(cluster.workers))
        counts = {table: len(pieces) for table, pieces in self._pieces.items()}
        self._nodes = placement.place(counts, dict(zip(cluster.workers, shares, strict=True)))

        # Named after all that it depends on, so a running cluster's copy can be trusted if it is there.
        contents = {table: (source.sha256, self._columns(table)) for table, source in self.sources.items()}
        database = f"hivebench_{digest(name, contents, self._block_size, self._nodes)}"
        self._folder = f"/hivebench/{database}"
        # The largest table makes one wave of tasks.
        per_task = math.ceil(max(counts.values()) / (cluster.shape.workers * cluster.shape.slots))
        self.target = Target(
            database, Splits(self._block_size, min(per_task, max(1, _LARGEST_SPLIT // self._block_size)))
        )

    def is_loaded(self) -> bool:
        return any(self._cluster.hdfs.files(f"{self._folder}/_counted"))

    def upload(self) -> None:
        self._cluster.hdfs.delete(self._folder)
        hive = self._cluster.connect()
        hive.rows(f"CREATE DATABASE IF NOT EXISTS {self.target.database}")
        for table, pieces in self._pieces.items():
            for piece, node in zip(pieces, self._nodes[table], strict=True):
                self._cluster.hdfs.write(f"{self._folder}/{table}/{piece.name}", piece.chunks(), node, self._block_size)
            hive.rows(
                f"CREATE EXTERNAL TABLE IF NOT EXISTS {self.target.database}.{table} ({self._columns(table)}) "
                f"ROW FORMAT DELIMITED FIELDS TERMINATED BY '|' LOCATION '{self._folder}/{table}'"
            )
        hive.close()

    def count_rows(self, session: Session) -> None:
        counts = " UNION ALL ".join(f"SELECT '{table}', count(*) FROM {table}" for table in self.sources)
        counted = dict(session.run(counts, self.target).rows)
        for table, source in self.sources.items():
            if counted.get(table) != source.rows:
                raise ClusterError(f"{self.name}: Hive counts {counted.get(table)} rows in {table}, not {source.rows}")
        self._cluster.hdfs.write(f"{self._folder}/_counted/ok", [], self._cluster.workers[0], self._block_size)

    def read_back(self, seconds: float) -> Loaded:
        tables = {table: self._read_back(table) for table in self.sources}
        return Loaded(
            name=self.name, database=self.target.database, block_size=self._block_size, tables=tables, seconds=seconds
        )

    def _read_back(self, table: str) -> Table:
        hdfs, source = self._cluster.hdfs, self.sources[table]
        found = {path.rpartition("/")[2]: hdfs.blocks(path) for path in hdfs.files(f"{self._folder}/{table}")}
        asked = {
            piece.name: [Block(piece.end - piece.start, [node])]
            for piece, node in zip(self._pieces[table], self._nodes[table], strict=True)
        }
        for file in sorted(asked.keys() | found.keys()):
            if found.get(file) != asked.get(file):
                raise ClusterError(
                    f"{self.name}: {table}/{file} is not placed as asked. "
                    f"Wanted {asked.get(file)}; the NameNode has {found.get(file)}"
                )
        sizes = {
            node: [block.size for [block] in found.values() if node in block.nodes] for node in self._cluster.workers
        }
        return Table(
            rows=source.rows,
            bytes=source.bytes,
            sha256=source.sha256,
            blocks_on={node: len(held) for node, held in sizes.items()},
            bytes_on={node: sum(held) for node, held in sizes.items()},
        )

    def _columns(self, table: str) -> str:
        return ", ".join(column.sql("hive") for column in self._workload.tables[table])


def load(cluster: Cluster, layouts: list[Layout]) -> list[Loaded]:
    seconds = dict.fromkeys(layouts, 0.0)
    if missing := [layout for layout in layouts if not layout.is_loaded()]:
        # Whatever the experiment's engines: Tez counts all the tables in a single job.
        with Session(cluster, "tez", {}) as session:
            for layout in missing:
                log.info("Loading dataset %s.", layout.name)
                start = time.perf_counter()
                layout.upload()
                layout.count_rows(session)
                seconds[layout] = time.perf_counter() - start
    return [layout.read_back(seconds[layout]) for layout in layouts]
