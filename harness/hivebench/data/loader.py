"""Puts datasets on the cluster and proves that they are as asked."""

import contextlib
import logging
import math
import time
from collections.abc import Iterator
from dataclasses import replace

from hivebench.cluster.cluster import Cluster
from hivebench.data import ddl
from hivebench.data.files import DatasetFiles
from hivebench.data.placement.replicas import ReplicaWriter
from hivebench.data.placement.writer import Uploader, Writer
from hivebench.engines.engine import Engine
from hivebench.engines.leftovers import drop_own_database
from hivebench.engines.session import Session
from hivebench.engines.target import Splits, Target
from hivebench.engines.timing import Work, run_untimed
from hivebench.errors import ClusterError
from hivebench.paths import code_digest, digest
from hivebench.results.records import Loaded, Table
from hivebench.sql.script import HiveScript
from hivebench.sql.types import column_type

log = logging.getLogger(__name__)

_LARGEST_SPLIT = 256_000_000  # Hive's own
# With more, a task for each file would time little but the tasks' starts.
_MOST_PARTITIONS_APART = 200
# Each table adds counters to the job, of which a stock Tez allows 120.
_COUNTED_AT_ONCE = 3
# HiveServer2 reads this many by itself in less time than an engine takes to start.
_MOST_ROWS_FETCHED = 2_000_000
_WITHOUT_A_JOB = {"hive.fetch.task.conversion": "more", "hive.fetch.task.conversion.threshold": "-1"}
# Otherwise Hive orders joins by column statistics, but does not size them by those.
_USE_STATISTICS = {"hive.stats.fetch.column.stats": "true"}
# Hive 3's vectorised reader of text gives NULL for a list inside a map.
_ROW_BY_ROW = {"hive.vectorized.use.vector.serde.deserialize": "false"}


class Layout:
    """One dataset on one cluster. `run` names the run that it is for, and `earlier` is how that had it before."""

    def __init__(self, cluster: Cluster, files: DatasetFiles, run: str = "", earlier: Loaded | None = None) -> None:
        self.name, self.files, self._cluster = files.name, files, cluster
        dataset = files.dataset
        # Where the cluster is one run's at a time, a dataset stays for the next, and is named after all that it
        # depends on. Elsewhere it is named after its run, which so finds what it left if it was killed.
        self.stays = cluster.control is not None
        history = earlier and [table.holders for table in earlier.tables.values()]
        content = code_digest(), files.digest, dataset.model_dump(), history if dataset.placement.lowered_from else None
        database = f"hivebench_{digest(self.name, content if self.stays else run)}"
        self._folder = cluster.dataset_folder(database)
        self._writer: Writer = Uploader(cluster.hdfs, files, self._folder)
        splits = None
        if cluster.placement:
            self._writer, splits = (
                ReplicaWriter(cluster, cluster.placement, files, self._folder, earlier),
                self._splits(),
            )
        settings = (_USE_STATISTICS if dataset.statistics else {}) | (_ROW_BY_ROW if files.has_nested_text else {})
        self.target = Target(
            database,
            splits,
            settings,
            self._folder,
            files.workload.tables,
            files.workload.separator,
            {table: stored.partitions for table, stored in files.workload.schema.stored.items()},
            {table: ddl.storage_of(files, table) for table in files.tables},
            f"{database}_scratch",
        )
        self.seconds = 0.0

    def is_loaded(self) -> bool:
        return self.stays and any(self._cluster.hdfs.files(f"{self._folder}/_checked"))

    def upload(self) -> None:
        where = "" if self.stays else f" into the database {self.target.database} and the folder {self._folder}"
        log.info("Loading dataset %s%s.", self.name, where)
        self.remove()
        self._writer.write()
        with contextlib.closing(self._cluster.connect()) as hive:
            for statement, settings in ddl.create_tables(self.files, self.target.database, self._folder):
                hive.rows(statement, settings)

    def check(self, session: Session) -> None:
        """Has Hive count every table, and compute its statistics if the dataset asks for them."""
        sources = self.files.sources
        is_small = sum(source.rows for source in sources.values()) <= _MOST_ROWS_FETCHED
        counted = self._count_by_fetching() if is_small and self._cluster.nodes else self._count_in_jobs(session)
        for table, source in sources.items():
            if counted.get(table) != source.rows:
                raise ClusterError(f"{self.name}: Hive counts {counted.get(table)} rows in {table}, not {source.rows}")
            if self.files.dataset.statistics:
                # Without the folder, nothing is taken for the script's own or guarded against it.
                types, partitions = self.files.workload.tables[table], self.files.layouts[table].partitions_of(table)
                # Hive keeps none for a nested column.
                flat = [
                    f"`{name}`"
                    for name, kind in types.items()
                    if not column_type(kind).parts and name not in partitions
                ]
                columns = f" FOR COLUMNS {', '.join(flat)}" if flat else ""
                analysis = HiveScript(f"ANALYZE TABLE `{table}` COMPUTE STATISTICS{columns}")
                run_untimed(session, Work(analysis, replace(self.target, folder=None)))
        if self.stays:
            self._cluster.hdfs.upload(f"{self._folder}/_checked/ok", [], self.files.block_size, 1)

    def read_back(self) -> Loaded:
        return Loaded(
            name=self.name,
            database=self.target.database,
            block_size=self.files.block_size,
            tables={table: self._read_back(table) for table in self.files.sources},
            key_shares=self.files.key_shares,
            seconds=self.seconds,
        )

    def moved(self) -> int:
        """How many of the blocks that were placed have been moved since, as a balancer does."""
        return self._writer.moved()

    def remove(self) -> None:
        with contextlib.closing(self._cluster.connect()) as hive:
            drop_own_database(hive, self.target.database, self.files.tables)
        self._cluster.hdfs.delete(self._folder)

    def _count_by_fetching(self) -> dict[str, int]:
        counted = {}
        with contextlib.closing(self._cluster.connect()) as hive:
            for table in self.files.sources:
                reply = hive.execute(f"SELECT 1 FROM `{self.target.database}`.`{table}`", _WITHOUT_A_JOB)
                if not reply.result:
                    raise ClusterError(f"{self.name}: Hive cannot read {table}. {reply.error}")
                counted[table] = reply.result.count
        return counted

    def _count_in_jobs(self, session: Session) -> dict[str, int]:
        selects = [f"SELECT '{table}', count(*) FROM `{table}`" for table in self.files.sources]
        counted: dict[str, int] = {}
        at_once = len(selects) if self._cluster.nodes else _COUNTED_AT_ONCE
        for start in range(0, len(selects), at_once):
            counts = HiveScript(" UNION ALL ".join(selects[start : start + at_once]))
            counted |= dict(run_untimed(session, Work(counts, self.target)).rows)
        return counted

    def _read_back(self, table: str) -> Table:
        blocks = self._writer.read_back(table)
        sizes: dict[str, list[int]] = {worker: [] for worker in self._cluster.shape.holders()}
        for block in blocks:
            for node in block.nodes:
                sizes.setdefault(node, []).append(block.size)
        return Table(
            **self.files.sources[table].model_dump(exclude={"path"}),
            blocks_on={node: len(held) for node, held in sizes.items()},
            bytes_on={node: sum(held) for node, held in sizes.items()},
            holders=[block.nodes for block in blocks] if self.files.dataset.placement.lowered_from else None,
        )

    def _splits(self) -> Splits | None:
        """The largest table makes one wave of tasks."""
        folders = ({path.rpartition("/")[0] for path in pieces} for pieces in self.files.tables.values())
        if max(map(len, folders)) > _MOST_PARTITIONS_APART:
            return None
        pieces, shape = next(iter(self.files.tables.values())).values(), self._cluster.shape
        count = sum(len(piece.blocks(self.files.block_size)) for piece in pieces)
        block_bytes = sum(piece.size for piece in pieces) // max(1, count)
        # Where the slots are unknown, each block is a task.
        per_task = math.ceil(count / (shape.workers * shape.slots)) if shape.slots else 1
        return Splits(self.files.block_size, block_bytes, min(per_task, max(1, _LARGEST_SPLIT // max(1, block_bytes))))


def load(cluster: Cluster, layouts: list[Layout], engine: Engine) -> None:
    """`engine` counts the rows."""
    missing = [layout for layout in layouts if not layout.is_loaded()]
    for layout in missing:
        with _timing(layout):
            layout.upload()
    if missing:
        with cluster.without_disk_limits(), engine.open(cluster, {}) as session:
            for layout in missing:
                with _timing(layout):
                    layout.check(session)


@contextlib.contextmanager
def _timing(layout: Layout) -> Iterator[None]:
    start = time.perf_counter()
    yield
    layout.seconds += time.perf_counter() - start
