"""Where an engine's jobs and tasks are read from."""

import re
from abc import ABC, abstractmethod
from typing import Any, ClassVar

from hivebench.clients.hiveserver2 import Reply
from hivebench.cluster.cluster import Cluster
from hivebench.errors import ClusterError
from hivebench.results.experiment import Settings
from hivebench.results.jobs import Job

# An engine's own files, by name.
History = dict[str, bytes]


class HistorySource(ABC):
    """One instance serves one session. Unless it says otherwise, it reads the files that our runtime writes."""

    outlasts_session: ClassVar[bool] = True
    folder: ClassVar[str]
    # Whether a session's histories come only when it has ended, and maybe never.
    is_late: ClassVar[bool] = False
    # Why the last history could not be had.
    refusal: str | None = None

    def __init__(self, cluster: Cluster) -> None:
        self.cluster, self.hdfs = cluster, cluster.hdfs

    @classmethod
    def is_on(cls, cluster: Cluster) -> bool:
        return cluster.nodes is not None

    @abstractmethod
    def history(self, log: str) -> History | None:
        """For the statements with this operation log; None until it is complete."""

    @staticmethod
    @abstractmethod
    def jobs(history: History) -> list[Job]: ...

    def note_log(self, log: str) -> None:  # noqa: B027
        """It is given every log of its session, the untimed ones too."""

    def totals(self, jobs: list[Job]) -> dict[str, float]:
        """The measures that cannot be summed from these jobs' tasks."""
        return {}

    def open(self) -> Settings:
        """Before its session's first job. Gives the settings that it needs there."""
        return {}

    def close(self, is_wanted: bool) -> None:  # noqa: B027
        """After its session. Unless its histories are wanted, it only tidies up."""

    def remove_all(self) -> None:  # noqa: B027
        """When a run leaves the cluster: what its sessions have left there, the killed ones too."""

    def awaits(self, log: str) -> list[str]:
        """The statements of this log whose jobs `late_jobs` will give, if it cannot before the session ends."""
        return []

    def late_jobs(self) -> dict[str, list[Job]]:
        return {}

    def causes(self, failed: Reply, history: History) -> list[str]:
        """Why tasks failed, where the engine does not tell Hive."""
        return []

    def confirm(self, jobs: list[Job], settings: Settings) -> list[str]:
        """Looks up what these settings ask of single jobs in each job's own configuration. Gives the doubts."""
        return []

    def prune(self, running: set[str]) -> None:
        # File by file, as the engines expect their folders to stay.
        for path in list(self.hdfs.files(self.folder)):
            if not any(application.removeprefix("application_") in path for application in running):
                self.hdfs.delete(path)


class ServedHistory(HistorySource):
    """What a node of any cluster serves over REST."""

    outlasts_session = False
    node: str

    @classmethod
    def is_on(cls, cluster: Cluster) -> bool:
        return cluster.web.has(cls.node)

    def history(self, log: str) -> History | None:
        try:
            return self.fetch(log)
        except ClusterError as error:
            # A job is unknown to the server for a moment after it ends.
            self.refusal = str(error).splitlines()[0][:300]
            return None

    @abstractmethod
    def fetch(self, log: str) -> History | None: ...

    def prune(self, running: set[str]) -> None:
        """It leaves no files."""

    def get(self, path: str) -> Any:
        return self.cluster.web.json(self.node, path)


def query_ids(log: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"queryId=([^)]+)\)", log)))
