"""Writes an experiment's data to a folder, as the files that would be loaded."""

from pathlib import Path

from hivebench.data import blocks, tpch
from hivebench.errors import InputError
from hivebench.experiment.model import Experiment
from hivebench.paths import file_name


def export(experiment: Experiment, out: Path) -> None:
    folders = {name: out / file_name(name) for name in experiment.datasets}
    for folder in folders.values():
        if folder.exists():
            raise InputError(f"{folder} exists already: remove it, or choose another --out")
    for name, folder in folders.items():
        sources = tpch.generate(experiment.scale_of(name))
        size = blocks.block_size(sources, experiment.cluster.workers)
        for table, source in sources.items():
            (folder / table).mkdir(parents=True)
            for piece in blocks.cut(source, size):
                with (folder / table / piece.name).open("wb") as file:
                    file.writelines(piece.chunks())
