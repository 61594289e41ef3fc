"""A dataset as an engine finds it on a cluster."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from hivebench.results.experiment import Settings


@dataclass(frozen=True)
class Splits:
    """How a dataset divides into map tasks."""

    block_size: int
    # What a block of the largest table holds, which is less than that if it is compressed.
    block_bytes: int
    blocks_per_task: int
    # Whether files far smaller than a block may share a task.
    pools_small_files: bool = False


@dataclass(frozen=True)
class Target:
    """Without `splits`, the server's own settings divide its tables into tasks."""

    database: str
    splits: Splits | None = None
    settings: Settings = field(default_factory=dict)
    # Of a dataset that hivebench loaded: the folder of its tables' folders, their columns, and what separates values.
    folder: str | None = None
    tables: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    separator: str = "|"
    # Of those tables: the partition columns that schema.sql gives them, and the clause for how a copy is stored.
    partitions: Mapping[str, Sequence[str]] = field(default_factory=dict)
    storage: Mapping[str, str] = field(default_factory=dict)
    # A name that is this run's alone, for the databases of private copies and the folder of added files.
    scratch: str = "hivebench_scratch"
