"""What each dataset was asked to be, beside what it was found to be."""

from dataclasses import dataclass
from typing import NamedTuple

from hivebench.experiment.model import Dataset
from hivebench.report.words import counted, listed, size
from hivebench.results.records import Loaded
from hivebench.results.run import Run


class Holding(NamedTuple):
    """One node's replicas. Nothing is asked where HDFS chose."""

    asked: float | None
    blocks: int
    bytes: int


@dataclass(frozen=True)
class Placed:
    """One dataset on one cluster."""

    name: str
    dataset: Dataset
    loaded: Loaded
    tables: dict[str, dict[str, Holding]]

    @property
    def whole(self) -> dict[str, Holding]:
        by_node = {node: [table[node] for table in self.tables.values()] for node in self.loaded.blocks_on()}
        return {
            node: Holding(
                None if self.dataset.placement.is_left_to_hdfs else sum(each.asked or 0 for each in held),
                sum(each.blocks for each in held),
                sum(each.bytes for each in held),
            )
            for node, held in by_node.items()
        }

    @property
    def missed(self) -> list[str]:
        """The tables of which some node holds over a block more or less than was asked."""
        return [
            table
            for table, held in self.tables.items()
            if any(each.asked is not None and abs(each.blocks - each.asked) > 1 for each in held.values())
        ]


def placed(run: Run) -> list[Placed]:
    found = []
    for (cluster, name), loaded in run.datasets.items():
        dataset = run.experiment.datasets[name]
        shares = dataset.placement.shares(run.experiment.clusters[cluster].workers)
        tables = {
            table_name: {
                node: Holding(
                    None if dataset.placement.is_left_to_hdfs else share * sum(table.blocks_on.values()),
                    blocks,
                    table.bytes_on[node],
                )
                for (node, blocks), share in zip(table.blocks_on.items(), shares, strict=True)
            }
            for table_name, table in loaded.tables.items()
        }
        found.append(
            Placed(f"{cluster}, {name}" if len(run.experiment.clusters) > 1 else name, dataset, loaded, tables)
        )
    return found


def describe(dataset: Dataset) -> str:
    form = {"text": "text", "orc": "ORC", "parquet": "Parquet"}[dataset.format]
    keys = listed([f"{table} by {column}" for table, column in dataset.split_by.items()])
    parts = [
        form if dataset.codec == "none" else f"{form} with {dataset.codec}",
        dataset.statistics and "column statistics",
        dataset.values.zipf and f"{listed(dataset.values.keys)} keys skewed with z {dataset.values.zipf:g}",
        dataset.split != "in-order" and f"{dataset.split} split" + (f" ({keys})" if keys else ""),
        *(f"{table} partitioned by {column}" for table, column in dataset.partitions.items()),
        *(f"{table} in {counted(each.count, 'bucket')} by {each.column}" for table, each in dataset.buckets.items()),
        dataset.block_size and f"blocks of {size(dataset.block_size)}",
        counted(dataset.replication, "replica"),
        _placement(dataset),
    ]
    return "; ".join(part for part in parts if isinstance(part, str))


def _placement(dataset: Dataset) -> str:
    placement = dataset.placement
    if placement.is_left_to_hdfs:
        return f"lowered from {placement.lowered_from} replicas by HDFS"
    shares = "even placement"
    if placement.weights:
        shares = f"placement by weights {':'.join(f'{weight:g}' for weight in placement.weights)}"
    elif placement.zipf:
        shares = f"Zipf placement with θ {placement.zipf:g}"
    return shares + (f", lowered from {placement.lowered_from} by balanced deletion" if placement.lowered_from else "")
