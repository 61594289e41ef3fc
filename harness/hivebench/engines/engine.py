"""What the harness needs to know of an engine."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from hivebench.cluster.hadoop import Hdfs
from hivebench.experiment.fields import EngineName, Settings
from hivebench.experiment.model import Profile
from hivebench.results.records import Job

History = dict[str, bytes]
# Tiny tables would otherwise have a job's intermediate files cut into dozens of tasks.
_SMALLEST_SPLIT = 64 << 10


@dataclass(frozen=True)
class Splits:
    """How a dataset divides into map tasks."""

    block_size: int
    # What a block of the largest table holds, which is less than that if it is compressed.
    block_bytes: int
    blocks_per_task: int


@dataclass(frozen=True)
class Cost:
    """Seconds, for estimates alone: fitted to the default profile on two cores."""

    warm_up: float
    per_table: float
    per_megabyte: float
    stock_factor: float


class Engine(ABC):
    """One instance serves one Hive session."""

    name: ClassVar[EngineName]
    title: ClassVar[str]
    # Prefixes of the settings that take effect only in a new session.
    session_keys: ClassVar[tuple[str, ...]] = ()
    # Prefixes of the settings that no other engine reads.
    own_keys: ClassVar[tuple[str, ...]] = ()
    # What a session needs if others run beside it, in place of what the profile sets for one that is alone.
    sharing: ClassVar[Settings] = {}
    # Whether a session keeps its containers, and so its warm JVMs, between queries.
    keeps_containers: ClassVar[bool] = True
    # Whether hivebench.JobSettings can give each of a query's jobs its own settings.
    has_job_settings: ClassVar[bool] = False
    # Hive notices the end of a job up to this much later.
    polling_seconds: ClassVar[dict[Profile, float]]
    cost: ClassVar[Cost]

    def __init__(self, hdfs: Hdfs) -> None:
        self.hdfs = hdfs

    @staticmethod
    def split_settings(splits: Splits) -> Settings:
        """Gives a table the same number of map tasks wherever its blocks lie: what is left over on one
        node is pooled with the others' instead of becoming a task of its own."""
        size = str(max(_SMALLEST_SPLIT, int((splits.blocks_per_task - 0.5) * splits.block_bytes)))
        limits = ("maxsize", "minsize.per.node", "minsize.per.rack")
        return {f"mapreduce.input.fileinputformat.split.{limit}": size for limit in limits}

    @staticmethod
    @abstractmethod
    def launched(log: str) -> int:
        """How many jobs the statements with this operation log started."""

    @staticmethod
    def totals(log: str) -> dict[str, float]:
        """The measures that the log itself gives."""
        return {}

    @staticmethod
    def exceptions(history: History) -> list[str]:
        """Why tasks failed, where the engine does not tell Hive."""
        return []

    def confirm(self, jobs: list[Job], settings: Settings) -> list[str]:
        """Looks up what these settings ask of single jobs in each job's own configuration. Gives the doubts."""
        return []

    @abstractmethod
    def history(self, log: str) -> History | None:
        """The engine's own files for the statements with this operation log; None until they are complete."""

    @staticmethod
    @abstractmethod
    def jobs(history: History) -> list[Job]: ...


def query_ids(log: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"queryId=([^)]+)\)", log)))
