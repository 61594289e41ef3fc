"""HDFS and YARN, over their web interfaces."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

import httpx

from hivebench.cluster.backend import Backend
from hivebench.errors import ClusterError

# A DataNode serves WebHDFS for whichever NameNode it is told of.
_NAMENODE = {"namenoderpcaddress": "namenode:8020"}


class Web:
    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        # The user's HTTP proxy cannot reach this machine's loopback addresses.
        self._client = httpx.Client(trust_env=False, timeout=120)

    def ask(
        self, node: str, path: str, method: str = "GET", missing_ok: bool = False, **options: Any
    ) -> httpx.Response:
        host, port = self.backend.address(node)
        try:
            reply = self._client.request(method, f"http://{host}:{port}{path}", **options)
        except httpx.TransportError as error:
            raise ClusterError(f"{node} does not answer: {error}") from error
        if reply.is_error and not (missing_ok and reply.status_code == httpx.codes.NOT_FOUND):
            raise ClusterError(f"{node} refused {method} {path}: {reply.text[:500]}")
        return reply

    def bean(self, node: str, name: str) -> dict[str, Any]:
        beans = self.ask(node, "/jmx", params={"qry": name}).json()["beans"]
        if not beans:
            raise ClusterError(f"{node} has not published {name}")
        return dict(beans[0])


@dataclass(frozen=True)
class Block:
    size: int
    nodes: list[str]


class Hdfs:
    def __init__(self, web: Web) -> None:
        self._web = web

    def write(self, path: str, content: Iterable[bytes], node: str, block_size: int) -> None:
        """A block stays on the DataNode that it is written through."""
        options = {"op": "CREATE", "replication": 1, "blocksize": block_size, "overwrite": "true"}
        self._web.ask(node, _url(path, times=2), "PUT", params=options | _NAMENODE, content=content)

    def read(self, path: str, offset: int = 0) -> bytes:
        options = {"op": "OPEN", "offset": offset} | _NAMENODE
        return self._web.ask(self._web.backend.workers[0], _url(path, times=2), params=options).content

    def delete(self, path: str) -> None:
        self._web.ask("namenode", _url(path), "DELETE", params={"op": "DELETE", "recursive": "true"})

    def files(self, folder: str) -> Iterator[str]:
        """Every file below a folder, which need not exist."""
        reply = self._web.ask("namenode", _url(folder), missing_ok=True, params={"op": "LISTSTATUS"})
        for entry in reply.json()["FileStatuses"]["FileStatus"] if reply.is_success else []:
            path = f"{folder}/{entry['pathSuffix']}"
            yield from self.files(path) if entry["type"] == "DIRECTORY" else [path]

    def blocks(self, path: str) -> list[Block]:
        reply = self._web.ask("namenode", _url(path), params={"op": "GET_BLOCK_LOCATIONS"})
        return [
            Block(located["block"]["numBytes"], [location["hostName"] for location in located["locations"]])
            for located in reply.json()["LocatedBlocks"]["locatedBlocks"]
        ]

    def live_workers(self) -> int:
        return int(self._web.bean("namenode", "Hadoop:service=NameNode,name=FSNamesystemState")["NumLiveDataNodes"])


@dataclass(frozen=True)
class Allocation:
    containers: int
    megabytes: int


class Yarn:
    def __init__(self, web: Web) -> None:
        self._web = web

    def live_workers(self) -> int:
        return int(self._metrics()["activeNodes"])

    def allocation(self) -> Allocation:
        metrics = self._metrics()
        return Allocation(metrics["containersAllocated"], metrics["allocatedMB"])

    def running(self) -> set[str]:
        return {application["id"] for application in self._applications("NEW,SUBMITTED,ACCEPTED,RUNNING")}

    def kill(self, application: str) -> None:
        self._web.ask("resourcemanager", f"/ws/v1/cluster/apps/{application}/state", "PUT", json={"state": "KILLED"})

    def diagnostics(self, since: float) -> str:
        """Why applications started since then failed, which Hive's own errors leave out."""
        ended = self._applications("FINISHED,FAILED", finalStatus="FAILED", startedTimeBegin=str(int(since * 1000)))
        return "\n".join(application["diagnostics"].strip()[:1500] for application in ended)

    def _metrics(self) -> Any:
        return self._web.ask("resourcemanager", "/ws/v1/cluster/metrics").json()["clusterMetrics"]

    def _applications(self, states: str, **filters: str) -> list[Any]:
        reply = self._web.ask("resourcemanager", "/ws/v1/cluster/apps", params={"states": states, **filters})
        return list((reply.json()["apps"] or {}).get("app", []))


def _url(path: str, times: int = 1) -> str:
    """A DataNode decodes a path twice, and MapReduce's history files have % signs in their names."""
    for _ in range(times):
        path = quote(path)
    return f"/webhdfs/v1{path}"
