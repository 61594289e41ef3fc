"""Which Hive engine, data layout and settings make your queries faster, by how much, and why."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hivebench.results.frames import Frames


def load(folder: str | PathLike[str]) -> "Frames":
    """A run folder's results as pandas frames: `runs`, `batches`, `statements`, `tasks`, `nodes` and `blocks`."""
    # Imported here so that the command line starts without pandas.
    from hivebench.results.folder import RunFolder
    from hivebench.results.frames import frames

    return frames(RunFolder(Path(folder)).read())
