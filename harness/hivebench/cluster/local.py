"""The nodes as plain processes, each on a loopback address of its own."""

import contextlib
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil

from hivebench.cluster import machine, runtime
from hivebench.cluster.backend import PORTS, Backend, role
from hivebench.errors import ClusterError, InputError
from hivebench.experiment.model import ClusterSpec
from hivebench.paths import digest
from hivebench.results.records import Machine


class Local(Backend):
    @staticmethod
    def machine() -> Machine:
        if sys.platform != "linux":
            raise ClusterError("The local back end needs Linux. Start Docker, and hivebench will use that.")
        return machine.host()

    @classmethod
    def require_limits(cls, spec: ClusterSpec) -> None:
        if kinds := [f"`{kind}`" for kind in ("link", "cpus") if any(getattr(spec, kind))]:
            raise InputError(
                f"The local back end cannot limit {' or '.join(kinds)}, as its nodes are plain processes. "
                "Start Docker and use --backend docker, or limit `disk` alone."
            )

    def prepare(self) -> None:
        runtime.build(self.environment("namenode"))

    def start(self) -> None:
        for node in self.nodes:
            with self._log_file(node).open("wb") as log:
                subprocess.Popen(
                    ["bash", str(runtime.runtime_folder() / "start"), role(node)],
                    env=self.environment(node),
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    start_new_session=True,
                )

    def stop(self) -> None:
        # Again until none is left, as a NodeManager may launch a container while it is being killed.
        while processes := self._processes():
            for process, _ in processes:
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()
            time.sleep(0.1)

    def address(self, node: str) -> tuple[str, int]:
        # The subnet follows from the folder, so that two clusters on one machine do not meet.
        subnet = bytes.fromhex(digest(str(self.home)))
        return f"127.{10 + subnet[0] % 240}.{subnet[1]}.{self.nodes.index(node) + 2}", PORTS[role(node)]

    def stopped_nodes(self) -> list[str]:
        running = {node for process, node in self._processes() if _leads_its_session(process)}
        return [node for node in self.nodes if node not in running]

    def log(self, node: str) -> str:
        file = self._log_file(node)
        return file.read_text(errors="replace") if file.exists() else ""

    def _log_file(self, node: str) -> Path:
        return self.home / f"{node}.log"

    def environment(self, node: str) -> dict[str, str]:
        """Nothing else of the user's gets in: their CLASSPATH or HADOOP_CONF_DIR would change the cluster."""
        return (
            self.variables()
            | self.limit_variables(node)
            | {
                "PATH": os.environ["PATH"],
                "LANG": "C.UTF-8",
                "TZ": "UTC",
                "JAVA_HOME": str(runtime.java_home()),
                "HIVEBENCH_NODE": node,
                "HIVEBENCH_STATE": str(self.home / node),
                "HIVEBENCH_HOSTS": ",".join(f"{name}={self.address(name)[0]}" for name in self.nodes),
            }
        )

    def _processes(self) -> list[tuple[psutil.Process, str]]:
        """This cluster's processes, each with its node. YARN's containers leave their parent's
        process group but keep its environment."""
        states = {str(self.home / node): node for node in self.nodes}
        found = []
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error, OSError):
                if node := states.get(process.environ().get("HIVEBENCH_STATE", "")):
                    found.append((process, node))
        return found


def _leads_its_session(process: psutil.Process) -> bool:
    """True of the process that `start` launched. YARN's containers lead sessions too, but have an id."""
    try:
        return os.getsid(process.pid) == process.pid and "CONTAINER_ID" not in process.environ()
    except (psutil.Error, OSError):
        return False
