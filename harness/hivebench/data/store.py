"""Folders of data files in the cache. Each is written once, and again if it is found damaged."""

import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path

from pydantic import BaseModel, TypeAdapter

from hivebench.cluster.preflight import require_cache_space
from hivebench.paths import cache, scratch_in


class Source(BaseModel):
    """One table as a file of lines whose values each end in a separator, or one file of a table."""

    path: Path
    rows: int
    bytes: int
    sha256: str


_MANIFEST = TypeAdapter(dict[str, Source])


def stored(name: str, needed_bytes: float, write: Callable[[Path], None]) -> dict[str, Source]:
    """The files that `write` puts into an empty folder, largest first, by their paths in it without the suffix."""
    folder = cache("data") / name
    if not folder.exists():
        _write(folder, needed_bytes, write)
    sources = _MANIFEST.validate_json((folder / "manifest.json").read_bytes())
    for source in sources.values():
        source.path = folder / source.path
    if all(source.path.exists() and source.path.stat().st_size == source.bytes for source in sources.values()):
        return sources
    shutil.rmtree(folder)
    return stored(name, needed_bytes, write)


def _write(folder: Path, needed: float, write: Callable[[Path], None]) -> None:
    require_cache_space(needed)
    # The folder gets its name only when it is whole.
    with scratch_in(folder.parent) as scratch:
        partial = Path(scratch) / "data"
        partial.mkdir()
        write(partial)
        files = sorted(filter(Path.is_file, partial.rglob("*")), key=lambda file: (-file.stat().st_size, file))
        sources = [_describe(partial, file.relative_to(partial)) for file in files]
        manifest = {str(source.path.with_suffix("")): source for source in sources}
        (partial / "manifest.json").write_bytes(_MANIFEST.dump_json(manifest))
        partial.rename(folder)


def _describe(folder: Path, file: Path) -> Source:
    rows, checksum = 0, hashlib.sha256()
    with (folder / file).open("rb") as stream:
        while chunk := stream.read(1 << 20):
            rows += chunk.count(b"\n")
            checksum.update(chunk)
        return Source(path=file, rows=rows, bytes=stream.tell(), sha256=checksum.hexdigest())
