"""What a run needs of any cluster, and the abilities that only some have."""

import contextlib
from abc import ABC, abstractmethod

from hivebench.clients.hdfs import Hdfs
from hivebench.clients.hiveserver2 import APACHE_HIVE, Hive, Reply
from hivebench.clients.web import Web
from hivebench.clients.yarn import Yarn
from hivebench.cluster.abilities import DiskLimits, NodeAccess, NodeMeter, YarnControl
from hivebench.cluster.placement import BlockPlacement
from hivebench.results.clusters import ClusterShape
from hivebench.results.experiment import Settings
from hivebench.results.records import Start


class Cluster(ABC):
    control: YarnControl | None = None
    disks: DiskLimits | None = None
    meter: NodeMeter | None = None
    nodes: NodeAccess | None = None
    placement: BlockPlacement | None = None
    # The database that a connection starts in, and the YARN queue to ask for.
    database = "default"
    queue: str | None = None
    # Of the run that is using it. What is named after that is found again when the run is resumed.
    run_id: str | None = None

    @property
    def product(self) -> str:
        """What the server that `connect` reaches calls itself."""
        return APACHE_HIVE

    def __init__(self, shape: ClusterShape, web: Web) -> None:
        self.shape, self.web = shape, web
        self.hdfs, self.yarn = Hdfs(web), Yarn(web)

    @abstractmethod
    def connect(self, settings: Settings | None = None) -> Hive: ...

    @abstractmethod
    def start_record(self) -> Start: ...

    @abstractmethod
    def diagnostics(self, reply: Reply) -> str:
        """What YARN knows of why a statement failed."""

    @abstractmethod
    def dataset_folder(self, name: str) -> str:
        """Where on HDFS a loaded dataset of this name belongs."""

    @abstractmethod
    def restore(self) -> None:
        """After a fault: makes the cluster usable again, or waits until it is."""

    def without_disk_limits(self) -> contextlib.AbstractContextManager[None]:
        """For work that is not timed."""
        return self.disks.lifted() if self.disks else contextlib.nullcontext()

    def applications(self) -> set[str]:
        return self.yarn.running() if self.web.has("resourcemanager") else set()
