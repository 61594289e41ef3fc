"""Puts files on HDFS with every replica where it should be, and reads back where they are."""

import itertools
from functools import partial

from hivebench.cluster.managed import Managed, wait_for
from hivebench.data import ddl, placement
from hivebench.data.files import DatasetFiles
from hivebench.data.placement import Holders
from hivebench.errors import ClusterError

_PATIENCE_SECONDS = 120
_UNLIMITED_RATE = 20e6


class Replicas:
    """One dataset's, below one folder."""

    def __init__(self, cluster: Managed, files: DatasetFiles, folder: str) -> None:
        self._cluster, self._files, self._folder = cluster, files, folder
        self._hdfs = cluster.hdfs
        # By table and by path on HDFS: each file's blocks.
        self.blocks = {
            table: {
                ddl.hdfs_path(folder, table, name): piece.blocks(files.block_size) for name, piece in pieces.items()
            }
            for table, pieces in files.tables.items()
        }

    def write(self, holders: dict[str, Holders]) -> None:
        for table, files in self.blocks.items():
            unused = iter(holders[table])
            for path, blocks in files.items():
                placed = [(block.chunks(), next(unused)) for block in blocks] or [(iter([]), self._cluster.workers[:1])]
                self._hdfs.place(path, placed, self._files.block_size)
        self._await(self._files.dataset.replication)

    def write_with_history(self, counts: dict[str, int], shares: dict[str, float]) -> None:
        """Starts from an even layout, lets HDFS raise the replication factor, and lowers it again."""
        asked, replication = self._files.dataset.placement, self._files.dataset.replication
        self.write(placement.place(counts, dict.fromkeys(shares, 1 / len(shares)), replication))
        self._set_replication(asked.lowered_from or replication)
        if asked.is_left_to_hdfs:
            self._set_replication(replication)
            return
        # HDFS has no call that deletes a chosen replica, so each file is written again on the nodes that keep it.
        quotas = placement.quotas(counts, shares, replication)
        self.write({table: placement.keep_balanced(self.read(table), quotas[table], replication) for table in counts})

    def read(self, table: str, wanted: Holders | None = None) -> Holders:
        """Fails unless the NameNode has just these files and blocks, and on the wanted nodes if those are given."""
        name, files = self._files.name, self.blocks[table]
        if stray := set(self._hdfs.files(f"{self._folder}/{table}")) ^ files.keys():
            raise ClusterError(f"{name}: {min(stray)} is missing from HDFS, or should not be there")
        holders: Holders = []
        for path, blocks in files.items():
            found = self._hdfs.blocks(path)
            sizes, nodes = [block.size for block in found], [block.nodes for block in found]
            if sizes != [block.size for block in blocks]:
                raise ClusterError(f"{name}: {path} has blocks of {sizes} bytes, which is not what was written")
            if wanted is not None and nodes != (asked := wanted[len(holders) : len(holders) + len(blocks)]):
                raise ClusterError(f"{name}: {path} is not placed as asked. Wanted {asked}; the NameNode has {nodes}")
            holders += nodes
        return holders

    def _set_replication(self, replication: int) -> None:
        for path in itertools.chain(*self.blocks.values()):
            self._hdfs.set_replication(path, replication)
        self._await(replication)

    def _await(self, replication: int) -> None:
        rates = [
            rate for limits in self._cluster.shape.limits().values() for rate in (limits.disk, limits.link) if rate
        ]
        size = sum(source.bytes for source in self._files.sources.values())
        seconds = _PATIENCE_SECONDS + replication * size / min([_UNLIMITED_RATE, *rates])
        for path in itertools.chain(*self.blocks.values()):
            if not wait_for(partial(self._has, path, replication), seconds, every=0.2):
                raise ClusterError(f"HDFS did not bring {path} to {replication} replicas in {seconds:.0f} seconds")

    def _has(self, path: str, replication: int) -> bool:
        return all(len(block.nodes) == replication for block in self._hdfs.blocks(path))
