"""The commands that read runs, on the released sample and on ten times its executions."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from figure import Figure, growth, over_release
from trees import current, released, scratch

from hivebench.results.folder import RunFolder
from hivebench.results.records import Execution, Explained


def report_figures() -> Iterator[Figure]:
    ours, sample = current(), scratch() / "sample"
    shutil.copytree(released().folder / "results/sample", sample)
    large = _repeated(sample, 10)
    usual = ours.median_seconds("report", sample)
    yield over_release("`report` on the sample", usual, released().median_seconds("report", sample), "0.5×")
    yield growth("`report` on the sample", usual, ours.hivebench("report", large).seconds)
    usual = ours.median_seconds("compare", sample, sample)
    yield over_release("`compare` on the sample", usual, released().median_seconds("compare", sample, sample))
    yield growth("`compare` on the sample", usual, ours.hivebench("compare", large, large).seconds)
    load = ".venv/bin/python", "-c", "import hivebench, sys; hivebench.load(sys.argv[1])"
    usual = ours.time(*load, sample).seconds
    yield over_release("`load` of the sample", usual, released().time(*load, sample).seconds)
    yield growth("`load` of the sample", usual, ours.time(*load, large).seconds)


def _repeated(path: Path, copies: int) -> Path:
    """The same executions under new names for their datasets."""
    sample = RunFolder(path).read()
    names = {f"{name}-{copy}": name for copy in range(copies) for name in sample.experiment.datasets}
    datasets = {new: sample.experiment.datasets[old] for new, old in names.items()}
    cells = [
        cell._replace(dataset=new) for new in names for cell in sample.experiment.cells if cell.dataset == names[new]
    ]
    experiment = sample.experiment.model_copy(update={"datasets": datasets, "cells": cells})
    folder = RunFolder(scratch() / "large")
    folder.append(sample.header.model_copy(update={"experiment": experiment}))
    folder.append(sample.starts[0])
    records: list[Explained | Execution] = [*sample.plans.values(), *sample.executions]
    for new, old in names.items():
        folder.append(sample.datasets["default", old].model_copy(update={"name": new}))
        for record in records:
            if record.dataset == old:
                folder.append(record.model_copy(update={"dataset": new}))
    return folder.path
