"""HDFS and YARN, over their web interfaces."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

import httpx

from hivebench.cluster.backend import Backend
from hivebench.errors import ClusterError

# A DataNode serves WebHDFS for whichever NameNode it is told of.
_NAMENODE = {"namenoderpcaddress": "namenode:8020"}
# hivebench.NamedReplicas puts a file in this folder on the nodes that it is named after.
_PLACING = "/placing"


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

    def write(self, path: str, content: Iterable[bytes], node: str, block_size: int, replication: int = 1) -> None:
        """A block's first replica stays on the DataNode that it is written through."""
        options = {"op": "CREATE", "replication": replication, "blocksize": block_size, "overwrite": "true"}
        self._web.ask(node, _url(path, times=2), "PUT", params=options | _NAMENODE, content=content)

    def place(self, path: str, blocks: Iterable[tuple[Iterable[bytes], Sequence[str]]], block_size: int) -> None:
        """Writes a file with each of its blocks on just the given nodes: block by block, and then joined."""
        whole = f"{_PLACING}/whole"
        self.delete(_PLACING)
        for number, (content, nodes) in enumerate(blocks):
            block = f"{_PLACING}/{'.'.join(nodes)}"
            self.write(block, content, nodes[0], block_size, replication=len(nodes))
            if number:
                self._web.ask("namenode", _url(whole), "POST", params={"op": "CONCAT", "sources": block})
            else:
                self._change(block, "RENAME", destination=whole)
        self._change(path.rpartition("/")[0], "MKDIRS")
        self.delete(path)
        self._change(whole, "RENAME", destination=path)

    def set_replication(self, path: str, replication: int) -> None:
        """HDFS makes or deletes the replicas later, in its own time."""
        self._change(path, "SETREPLICATION", replication=str(replication))

    def read(self, path: str, offset: int = 0) -> bytes:
        options = {"op": "OPEN", "offset": offset} | _NAMENODE
        return self._web.ask(self._web.backend.workers[0], _url(path, times=2), params=options).content

    def delete(self, path: str) -> None:
        self._web.ask("namenode", _url(path), "DELETE", params={"op": "DELETE", "recursive": "true"})

    def files(self, folder: str) -> Iterator[str]:
        """Every file below a folder, which need not exist."""
        reply = self._web.ask("namenode", _url(folder, times=2), missing_ok=True, params={"op": "LISTSTATUS"})
        for entry in reply.json()["FileStatuses"]["FileStatus"] if reply.is_success else []:
            path = f"{folder}/{entry['pathSuffix']}"
            yield from self.files(path) if entry["type"] == "DIRECTORY" else [path]

    def blocks(self, path: str) -> list[Block]:
        reply = self._web.ask("namenode", _url(path, times=2), params={"op": "GET_BLOCK_LOCATIONS"})
        return [
            Block(located["block"]["numBytes"], sorted(location["hostName"] for location in located["locations"]))
            for located in reply.json()["LocatedBlocks"]["locatedBlocks"]
        ]

    def live_workers(self) -> int:
        return int(self._web.bean("namenode", "Hadoop:service=NameNode,name=FSNamesystemState")["NumLiveDataNodes"])

    def _change(self, path: str, operation: str, **options: str) -> None:
        # These operations tell of most failures by answering false.
        if not self._web.ask("namenode", _url(path), "PUT", params={"op": operation, **options}).json()["boolean"]:
            raise ClusterError(f"namenode could not {operation} {path} {options}")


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
    """A DataNode decodes a path twice, as the NameNode does for a GET. Partitions and history files have % signs."""
    for _ in range(times):
        path = quote(path)
    return f"/webhdfs/v1{path}"
