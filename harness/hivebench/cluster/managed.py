"""A cluster that hivebench has started, and is the only user of."""

import contextlib
import json
import logging
import shlex
import time

import httpx

from hivebench.clients.hiveserver2 import Hive, Reply
from hivebench.clients.transport import Endpoint
from hivebench.clients.web import Web
from hivebench.cluster.abilities import DiskLimits, NodeAccess, NodeMeter, YarnControl
from hivebench.cluster.backend import Backend
from hivebench.cluster.cluster import Cluster
from hivebench.cluster.limits import measure_limits
from hivebench.cluster.placement import NamedReplicas
from hivebench.errors import ClusterError
from hivebench.paths import write_whole
from hivebench.results.experiment import Settings
from hivebench.results.records import Start
from hivebench.waiting import wait_for

log = logging.getLogger(__name__)

_LIMITS = "limits.json"
_START_SECONDS = 300
_USER = "hivebench"


class Managed(Cluster):
    control: YarnControl
    nodes: NodeAccess

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend.shape, Web(self._locate, lambda _: httpx.BasicAuth(_USER, backend.password)))
        self.backend, self.workers = backend, backend.workers
        self.control, self.meter = YarnControl(self.yarn), NodeMeter(self.web, backend)
        self.nodes, self.placement = NodeAccess(backend), NamedReplicas(self.hdfs, backend.workers)
        limited = [worker for worker, limits in self.shape.limits().items() if limits.disk]
        self.disks = DiskLimits(self.web, limited) if limited else None
        self.start_seconds = 0.0

    def connect(self, settings: Settings | None = None) -> Hive:
        return Hive(Endpoint(*self.backend.address("hiveserver2"), _USER, self.backend.password), settings or {})

    def start(self) -> None:
        log.info("Starting HDFS, YARN and Hive with %d workers (%s).", self.shape.workers, self.shape.backend)
        began = time.perf_counter()
        self.backend.start()
        if not wait_for(lambda: not self.missing(), _START_SECONDS, every=0.3):
            raise ClusterError(f"The cluster was not up after {_START_SECONDS} seconds: {self.missing()}")
        self.start_seconds = time.perf_counter() - began
        # A stock Hive 3 starts an idle application master of its own, and a single worker has no room for a second.
        self.control.clear()
        write_whole(self.backend.home / _LIMITS, json.dumps(measure_limits(self)))

    def restore(self) -> None:
        """One that has lost a node is started afresh, as the others' state is in doubt."""
        with contextlib.suppress(ClusterError):
            if not self.missing():
                self.control.clear()
                return
        self.backend.stop()
        self.start()

    def diagnostics(self, reply: Reply) -> str:
        return self.yarn.diagnostics(reply.started_at.timestamp())

    def dataset_folder(self, name: str) -> str:
        return f"/hivebench/{name}"

    def start_record(self) -> Start:
        properties = self.web.bean("namenode", "java.lang:type=Runtime")["SystemProperties"]
        java = next(entry["value"] for entry in properties if entry["key"] == "java.version")
        return Start(
            shape=self.shape,
            machine=self.backend.machine(),
            versions=self.backend.runtime.versions() | {"Java": java},
            seconds=self.start_seconds,
            measured=json.loads((self.backend.home / _LIMITS).read_text()),
        )

    def describe(self) -> str:
        """With the password in each address, so that it works as it is."""
        backend = self.backend
        stopped, lines = backend.stopped_nodes(), [self.shape.describe()]
        for node in backend.nodes:
            state = "stopped" if node in stopped else f"running  {self._address_with_password(node)}"
            lines.append(f"  {node:<16} {state}".rstrip())
        if "hiveserver2" not in stopped:
            # From a file, as other users can see a command's arguments.
            url = "jdbc:hive2://{}:{}".format(*backend.address("hiveserver2"))
            lines.append(shlex.join(["beeline", "-u", url, "-n", _USER, "-w", str(backend.password_file)]))
        return "\n".join(lines)

    def attach_keys(self) -> dict[str, str]:
        """What `attach` needs to use this cluster, and the password."""
        return {
            "hiveserver2": "{}:{}".format(*self.backend.address("hiveserver2")),
            "user": _USER,
            "password": self.backend.password,
            "webhdfs": self._web_address("namenode"),
            "resourcemanager": self._web_address("resourcemanager"),
            "history": self._web_address("historyserver"),
        }

    def _locate(self, node: str) -> list[str]:
        return [self._web_address(node)] if node in self.backend.nodes else []

    def _web_address(self, node: str) -> str:
        if node in self.workers:
            return f"{self._web_address('namenode')}/via/{node}:9864"
        return "http://{}:{}".format(*self.backend.address(node))

    def _address_with_password(self, node: str) -> str:
        if node in self.workers:
            return ""
        host, port = self.backend.address(node)
        if node == "hiveserver2":
            return f"jdbc:hive2://{host}:{port}/;user={_USER};password={self.backend.password}"
        return f"http://{_USER}:{self.backend.password}@{host}:{port}"

    def missing(self) -> str | None:
        self.nodes.require_running()
        if not self.backend.holds_ports():
            return "a service does not listen yet"
        try:
            self.connect().close()
            self.web.ask("historyserver", "/ws/v1/history/info")
            for name, live in (("DataNodes", self.hdfs.live_workers()), ("NodeManagers", self.yarn.live_workers())):
                if live < len(self.workers):
                    return f"{live} of {len(self.workers)} {name} have joined"
        except ClusterError as error:
            return str(error)
        return None
