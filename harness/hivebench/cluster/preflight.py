"""What a machine must have for a cluster of ours. Each check says what it found, or raises the cause and the fix."""

import shutil
from pathlib import Path

from hivebench.cluster.backend import Backend
from hivebench.cluster.machine import GB, needed_memory
from hivebench.errors import ClusterError
from hivebench.paths import cache

# Of the jars as they are downloaded and as they are laid out, and then of logs and shuffle files.
_RUNTIME_BYTES, _WORKING_BYTES = 2.3e9, 0.5e9
# A little swapping is slow, but works.
_ENOUGH = 0.8


def require_memory(backend: Backend) -> str:
    shape, memory = backend.shape, backend.machine().memory
    needed = needed_memory(shape.workers, shape.slots)
    said = f"the cluster needs {needed / GB:.1f} GiB, and {backend.host} has {memory / GB:.1f} GiB"
    if memory < _ENOUGH * needed:
        raise ClusterError(f"Too little memory: {said}. Use fewer `workers` or `slots`, or give it more.")
    return said


def require_disk(backend: Backend, data_bytes: float = 0) -> str:
    """`data_bytes` is what HDFS will hold. Docker Desktop's own disk is a file on this machine's."""
    needed = data_bytes + _WORKING_BYTES + (0 if backend.is_prepared() else _RUNTIME_BYTES)
    return require_space(backend.storage(), needed, backend.storage_advice)


def require_space(folder: Path, needed: float, advice: str) -> str:
    free = shutil.disk_usage(next(each for each in (folder, *folder.absolute().parents) if each.exists())).free
    said = f"{folder} needs {needed / 1e9:.1f} GB, and has {free / 1e9:.1f} GB free"
    if needed > free:
        raise ClusterError(f"Too little disk: {said}. Make room, {advice}.")
    return said


def require_cache_space(needed: float) -> str:
    return require_space(cache("data"), needed, "use a smaller scale, or move the cache with XDG_CACHE_HOME")
