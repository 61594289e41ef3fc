"""TPC-H data from tpchgen-cli, cached by scale."""

import hashlib
import importlib.metadata
import logging
import shutil
import subprocess
import tempfile
from pathlib import Path

from pydantic import BaseModel, TypeAdapter

from hivebench.errors import ClusterError
from hivebench.paths import cache

log = logging.getLogger(__name__)

MEGABYTES_AT_SCALE_1 = {"lineitem": 760, "orders": 172, "partsupp": 119, "customer": 24, "part": 24, "supplier": 1.4}


class Source(BaseModel):
    """One table as a file of lines whose values each end in `|`."""

    path: Path
    rows: int
    bytes: int
    sha256: str


_MANIFEST = TypeAdapter(dict[str, Source])


def generator_version() -> str:
    return importlib.metadata.version("tpchgen-cli")


def generate(scale: float) -> dict[str, Source]:
    """Each table's file, largest first."""
    folder = cache("data") / f"tpch-{generator_version()}-scale-{scale!r}"
    if not folder.exists():
        _write(folder, scale)
    sources = _MANIFEST.validate_json((folder / "manifest.json").read_bytes())
    for source in sources.values():
        source.path = folder / source.path
    if all(source.path.exists() and source.path.stat().st_size == source.bytes for source in sources.values()):
        return sources
    shutil.rmtree(folder)
    return generate(scale)


def _write(folder: Path, scale: float) -> None:
    needed, free = scale * sum(MEGABYTES_AT_SCALE_1.values()) * 1e6, shutil.disk_usage(folder.parent).free
    if needed > free:
        raise ClusterError(
            f"Scale {scale:g} needs {needed / 1e9:.1f} GB in {folder.parent}, which has {free / 1e9:.1f} GB free"
        )
    log.info("Generating TPC-H data at scale %g.", scale)
    # The folder gets its name only when it is whole.
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        partial = Path(scratch) / "data"
        command = [_generator(), "tbl", "--scale-factor", repr(scale), "--output-dir", str(partial), "--quiet"]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            raise ClusterError(f"tpchgen-cli failed: {done.stderr.strip()}")
        files = sorted(partial.glob("*.tbl"), key=lambda file: -file.stat().st_size)
        (partial / "manifest.json").write_bytes(_MANIFEST.dump_json({file.stem: _describe(file) for file in files}))
        partial.rename(folder)


def _generator() -> str:
    """The program in our own environment, which need not be on the PATH."""
    files = importlib.metadata.files("tpchgen-cli") or []
    return next(str(file.locate()) for file in files if file.stem == "tpchgen-cli")


def _describe(file: Path) -> Source:
    rows, checksum = 0, hashlib.sha256()
    with file.open("rb") as stream:
        while chunk := stream.read(1 << 20):
            rows += chunk.count(b"\n")
            checksum.update(chunk)
    return Source(path=Path(file.name), rows=rows, bytes=file.stat().st_size, sha256=checksum.hexdigest())
