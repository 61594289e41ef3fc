"""What a sweep needs of a cluster, whoever started it."""

from abc import ABC, abstractmethod
from typing import ClassVar

from hivebench.cluster.hadoop import Allocation, Hdfs, Web, Yarn
from hivebench.cluster.hive import Hive, Statement
from hivebench.errors import ClusterError
from hivebench.experiment.fields import Settings
from hivebench.results.records import Shape, Start


class Cluster(ABC):
    """What is not abstract here is what can be done on a cluster that others use too: nothing."""

    is_ours: ClassVar[bool] = False

    def __init__(self, shape: Shape, web: Web) -> None:
        self.shape, self.web = shape, web
        self.hdfs, self.yarn = Hdfs(web), Yarn(web)

    @abstractmethod
    def connect(self, settings: Settings | None = None) -> Hive: ...

    @abstractmethod
    def start_record(self) -> Start: ...

    @abstractmethod
    def diagnostics(self, statement: Statement) -> str:
        """What YARN knows of why a statement failed."""

    def run_client(self, arguments: list[str], given: str) -> tuple[int, str]:
        """Runs cluster/start beside HiveServer2, and gives its exit status and output."""
        raise ClusterError(f"{arguments[0]} runs only on a cluster that hivebench starts")

    def applications(self) -> set[str]:
        return self.yarn.running() if self.web.has("resourcemanager") else set()

    def allocation(self) -> Allocation | None:
        return None

    def totals(self) -> dict[str, dict[str, float]]:
        """Each worker's running totals, named as in NodeUse."""
        return {}

    def host_cpu_seconds(self) -> float | None:
        """A running total, if the nodes share this machine."""
        return None

    def await_idle(self) -> None:
        return

    def clear(self) -> None:
        return

    def prune(self) -> None:
        return

    def require_nodes(self) -> None:
        return

    def fault_behind(self, symptom: ClusterError) -> str:
        """A node that has stopped is the cause, and the error at hand only its symptom."""
        try:
            self.require_nodes()
        except ClusterError as cause:
            return str(cause)
        return str(symptom)
