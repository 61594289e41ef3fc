"""HDFS, over WebHDFS."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import quote

import httpx

from hivebench.clients.web import Web
from hivebench.errors import ClusterError

# A DataNode serves WebHDFS for whichever NameNode it is told of.
_NAMENODE = {"namenoderpcaddress": "namenode:8020"}
_UNKNOWN_CALL, _MISSING = 400, 404


@dataclass(frozen=True)
class Block:
    size: int
    nodes: list[str]


class Hdfs:
    def __init__(self, web: Web) -> None:
        self._web = web
        # The calls that this NameNode, or the gateway before it, has turned out not to know.
        self._unknown: set[str] = set()

    def write(self, path: str, content: Iterable[bytes], node: str, block_size: int, replication: int = 1) -> None:
        """Through one of our own DataNodes. A block's first replica stays on the one that it is written through."""
        options = {"op": "CREATE", "replication": replication, "blocksize": block_size, "overwrite": "true"}
        self._web.ask(node, self._as_decoded(path), "PUT", params=options | _NAMENODE, content=content)

    def concatenate(self, path: str, appended: str) -> None:
        self._web.ask("namenode", _url(path), "POST", params={"op": "CONCAT", "sources": appended})

    def upload(
        self, path: str, content: Iterable[bytes], block_size: int, replication: int | None, through: str | None = None
    ) -> None:
        """Writes a new file as any client does: through the DataNode that the NameNode says, or this one."""
        options = {"op": "CREATE", "blocksize": block_size} | ({"replication": replication} if replication else {})
        redirect = self._web.ask("namenode", _url(path), "PUT", params=options)
        if not redirect.has_redirect_location:
            raise ClusterError(f"namenode named no DataNode for {path}")
        address = redirect.headers["Location"]
        if through:
            address = self._through(through, address)
        headers = {"Content-Type": "application/octet-stream"}
        self._web.ask(through or "a DataNode", address, "PUT", content=content, headers=headers)

    def home(self) -> str:
        return str(self._web.json("namenode", _url("/"), params={"op": "GETHOMEDIRECTORY"})["Path"])

    def set_replication(self, path: str, replication: int) -> None:
        """HDFS makes or deletes the replicas later, in its own time."""
        self.change(path, "SETREPLICATION", replication=str(replication))

    def read(self, path: str, offset: int = 0) -> bytes:
        options = {"op": "OPEN", "offset": offset}
        if self._web.has("worker1"):
            return self._web.ask("worker1", self._as_decoded(path), params=options | _NAMENODE).content
        return self._web.ask("namenode", self._as_decoded(path), params=options).content

    def delete(self, path: str) -> None:
        self._web.ask("namenode", _url(path), "DELETE", params={"op": "DELETE", "recursive": "true"})

    def files(self, folder: str) -> Iterator[str]:
        """Every file below a folder, which need not exist."""
        return (path for path, _ in self.sizes(folder))

    def sizes(self, folder: str) -> Iterator[tuple[str, int]]:
        """A file that is still being written has the size of its finished blocks."""
        for entry in self._listing(folder):
            path = f"{folder}/{entry['pathSuffix']}".removesuffix("/")
            yield from self.sizes(path) if entry["type"] == "DIRECTORY" else [(path, entry["length"])]

    def blocks(self, path: str) -> list[Block] | None:
        """None if the server does not tell. Older NameNodes have only a private call, which no gateway has."""
        if found := self._if_known(path, "GETFILEBLOCKLOCATIONS"):
            return [Block(each["length"], sorted(each["hosts"])) for each in found["BlockLocations"]["BlockLocation"]]
        if found := self._if_known(path, "GET_BLOCK_LOCATIONS"):
            return [
                Block(located["block"]["numBytes"], sorted(location["hostName"] for location in located["locations"]))
                for located in found["LocatedBlocks"]["locatedBlocks"]
            ]
        return None

    def live_workers(self) -> int:
        return int(self._web.bean("namenode", "Hadoop:service=NameNode,name=FSNamesystemState")["NumLiveDataNodes"])

    def worker_names(self) -> list[str]:
        """Of the DataNodes that take new blocks, in their natural order."""
        return sorted(self._datanodes, key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(10), name))

    def change(self, path: str, operation: str, **options: str) -> None:
        # These operations tell of most failures by answering false.
        if not self._web.ask("namenode", _url(path), "PUT", params={"op": operation, **options}).json()["boolean"]:
            raise ClusterError(f"namenode could not {operation} {path} {options}")

    def make_folder(self, path: str, permission: str) -> None:
        """MKDIRS alone would apply the server's umask."""
        self.change(path, "MKDIRS")
        self._web.ask("namenode", _url(path), "PUT", params={"op": "SETPERMISSION", "permission": permission})

    @cached_property
    def _datanodes(self) -> dict[str, Any]:
        live = json.loads(self._web.bean("namenode", "Hadoop:service=NameNode,name=NameNodeInfo")["LiveNodes"])
        return {name.rpartition(":")[0]: each for name, each in live.items() if each["adminState"] == "In Service"}

    def _through(self, node: str, address: str) -> str:
        """The NameNode's address for a write holds all that any DataNode needs, a token among it."""

        def served_at(name: str) -> str:
            web = self._datanodes[name]["infoSecureAddr" if address.startswith("https") else "infoAddr"]
            return f"{name}:{web.rpartition(':')[2]}"

        named = next((served_at(name) for name in self._datanodes if f"/{served_at(name)}/" in address), None)
        if not named or node not in self._datanodes:
            why = f"{node} is not a live DataNode" if named else f"{httpx.URL(address).host} is a gateway to HDFS"
            raise ClusterError(f"Blocks cannot be placed, as {why}")
        return address.replace(f"/{named}/", f"/{served_at(node)}/", 1)

    def _listing(self, folder: str) -> Iterator[Any]:
        """In pages, as a large folder at once would hold the NameNode up."""
        after: dict[str, str] = {}
        while page := self._if_known(folder, "LISTSTATUS_BATCH", [_MISSING], **after):
            listing = page["DirectoryListing"]
            yield from (entries := listing["partialListing"]["FileStatuses"]["FileStatus"])
            if not listing["remainingEntries"]:
                return
            after = {"startAfter": entries[-1]["pathSuffix"]}
        if "LISTSTATUS_BATCH" in self._unknown:
            # Every server knows this call, so a refusal of it is an error and not an empty folder.
            whole = self._get(folder, "LISTSTATUS", [_MISSING])
            yield from whole.json()["FileStatuses"]["FileStatus"] if whole.is_success else []

    def _if_known(self, path: str, call: str, accepted: list[int] | None = None, **options: str) -> Any:
        if call in self._unknown:
            return None
        reply = self._get(path, call, [_UNKNOWN_CALL, *(accepted or [])], **options)
        if reply.status_code == _UNKNOWN_CALL:
            self._unknown.add(call)
        return reply.json() if reply.is_success else None

    def _get(self, path: str, call: str, accepted: list[int], **options: str) -> httpx.Response:
        return self._web.ask("namenode", self._as_decoded(path), accepted=accepted, params={"op": call, **options})

    def _as_decoded(self, path: str) -> str:
        return _url(path, self._decodings if "%" in path or "+" in path else 1)

    @cached_property
    def _decodings(self) -> int:
        """Some versions of Hadoop decode a path twice. Their error for a missing file shows it."""
        reply = self._web.ask("namenode", _url("/%41hivebench"), accepted=[_MISSING], params={"op": "GETFILESTATUS"})
        return 2 if "/Ahivebench" in reply.text else 1


def _url(path: str, times: int = 1) -> str:
    """Partitions and history files have % signs."""
    for _ in range(times):
        path = quote(path)
    return f"/webhdfs/v1{path}"
