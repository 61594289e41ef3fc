"""Rewrites a batch of queries so that they share one scan of a large table."""

from collections.abc import Sequence

from hivebench.experiment.merging import latin, sql
from hivebench.experiment.merging.merged import Merged
from hivebench.experiment.model import Cell, Experiment
from hivebench.experiment.pig import PigScript
from hivebench.experiment.workload import Workload, script_of


def merged(experiment: Experiment, cells: Sequence[Cell]) -> Merged:
    """The cells differ in their query alone."""
    workload, first = Workload.of(experiment), cells[0]
    scripts = {cell.query: script_of(experiment, cell) for cell in cells}
    is_loaded = not experiment.datasets[first.dataset].database
    megabytes = workload.megabytes(experiment.scale_of(first.dataset)) if is_loaded or workload.is_tpch else {}
    # One scan has one set of settings.
    unlike = {
        cell.query: "it has settings of its own"
        for cell in cells
        if experiment.settings(cell) != experiment.settings(first)
    }
    pig = {query: script for query, script in scripts.items() if isinstance(script, PigScript)}
    if len(pig) == len(scripts):
        return latin.merge(pig, megabytes, unlike)
    unlike |= dict.fromkeys(pig, "Pig and Hive cannot share a scan")
    return sql.merge(scripts, workload.tables, megabytes, unlike, may_make_views=is_loaded)
