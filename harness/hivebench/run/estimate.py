"""How long things should take. Good for planning a coffee or a night, not for comparing engines."""

import itertools
from collections import Counter
from functools import cache

from hivebench.cluster.machine import cores
from hivebench.engines import ENGINES
from hivebench.experiment.workload import Workload, script_of
from hivebench.results.experiment import Cell, Experiment
from hivebench.run.trials import Trial

_START_SECONDS = 30
_USUAL_PASSES = 3
_LOAD_SECONDS_PER_MEGABYTE = 0.04
# Of a table's text: what a query reads once the table is compressed or in columns.
_READ_WHEN_ENCODED = 0.25


@cache
def _megabytes(workload: Workload, scale: float) -> dict[str, float]:
    return workload.megabytes(scale)


def _sizes(experiment: Experiment, dataset: str) -> dict[str, float]:
    """Those of an existing database are unknown."""
    return (
        {}
        if experiment.datasets[dataset].database
        else _megabytes(Workload.of(experiment), experiment.scale_of(dataset))
    )


def cached_bytes(experiment: Experiment) -> float:
    """The largest dataset as text."""
    return 1e6 * max(sum(_sizes(experiment, dataset).values()) for dataset in experiment.datasets)


def stored_bytes(experiment: Experiment, cluster: str) -> float:
    """On HDFS, with room for a query to shuffle as much as the largest dataset holds."""
    return loaded_bytes(experiment, cluster) + cached_bytes(experiment)


def loaded_bytes(experiment: Experiment, cluster: str) -> float:

    def stored(name: str) -> float:
        dataset = experiment.datasets[name]
        share = 1 if (dataset.format, dataset.codec) == ("text", "none") else 0.4
        return (
            1e6
            * sum(_sizes(experiment, name).values())
            * share
            * (dataset.placement.lowered_from or dataset.replication)
        )

    used = {cell.dataset for cell in experiment.cells if cell.cluster == cluster}
    return sum(map(stored, used))


def _megabytes_read(experiment: Experiment, cell: Cell) -> list[float]:
    sizes = _sizes(experiment, cell.dataset)
    return [sizes.get(table, 0) for table in script_of(experiment, cell).scans(Workload.of(experiment).tables)]


def _computing_seconds(experiment: Experiment, cell: Cell) -> float:
    cost, scans = ENGINES[cell.engine].cost, _megabytes_read(experiment, cell)
    seconds = cost.per_table * (len(scans) + 1) + cost.per_megabyte * sum(scans) * 2 / min(cores(), 16)
    return seconds * (cost.stock_factor if experiment.clusters[cell.cluster].profile == "stock" else 1)


def cell_seconds(experiment: Experiment, cell: Cell) -> float:
    computing = _computing_seconds(experiment, cell)
    reading = _reading_seconds(experiment, cell.cluster, cell.dataset, sum(_megabytes_read(experiment, cell)))
    # Tasks compute on what they have read while they read on, so about half of the shorter part is hidden.
    return max(computing, reading) + min(computing, reading) / 2


def total_seconds(experiment: Experiment, trials: list[Trial]) -> float:
    """Without the first build of the runtime."""
    preparing = 0.0
    for cluster, own in itertools.groupby(trials, lambda trial: trial.cell.cluster):
        preparing += _START_SECONDS
        for dataset in {trial.cell.dataset for trial in own}:
            megabytes = sum(_sizes(experiment, dataset).values())
            reading = _reading_seconds(experiment, cluster, dataset, megabytes)
            preparing += megabytes * _LOAD_SECONDS_PER_MEGABYTE + reading
    return preparing + sum(Forecast(experiment, trials).left.values())


def _reading_seconds(experiment: Experiment, cluster: str, dataset: str, megabytes: float) -> float:
    spec, layout = experiment.clusters[cluster], experiment.datasets[dataset]
    read = megabytes * 1e6 * (1 if (layout.format, layout.codec) == ("text", "none") else _READ_WHEN_ENCODED)
    disks = zip(layout.placement.shares(spec.workers), spec.limits().values(), strict=False)
    return max((share * read / limits.disk for share, limits in disks if limits.disk), default=0)


class Forecast:
    """The time left, corrected engine by engine by how the estimates have fared so far."""

    def __init__(self, experiment: Experiment, trials: list[Trial]) -> None:
        self.left = {trial: sum(cell_seconds(experiment, each.cell) for each in trial.executions) for trial in trials}
        warmed: set[object] = set()
        for before, trial in zip([None, *trials], trials, strict=False):
            engine, rivals = ENGINES[trial.cell.engine], list(trial.rivals)
            if not trial.session.is_warm:
                # A session starts in about half the time of a warm-up.
                self.left[trial] += trial.executions[-1].stream * engine.keeps_containers * engine.cost.warm_up / 2
            elif before is None or before.session != trial.session:
                self.left[trial] += engine.cost.warm_up
                rivals += [unit for follower in trial.followers for unit in follower.rivals]
            if trial.session.is_warm and engine.keeps_containers and (trial.session, trial.cells) not in warmed:
                warmed |= {(trial.session, unit) for unit in rivals}
                passes = _USUAL_PASSES if experiment.warmups is None else experiment.warmups
                self.left[trial] += passes * sum(
                    _computing_seconds(experiment, cell) for unit in rivals for cell in unit
                )
        self._estimated: Counter[str] = Counter()
        self._taken: Counter[str] = Counter()

    def finish(self, trial: Trial, seconds: float) -> None:
        self._estimated[trial.cell.engine] += round(self.left.pop(trial) * 1000)
        self._taken[trial.cell.engine] += round(seconds * 1000)

    def seconds_left(self) -> float:
        def pace(engine: str) -> float:
            return self._taken[engine] / self._estimated[engine] if self._estimated[engine] else 1

        return sum(seconds * pace(trial.cell.engine) for trial, seconds in self.left.items())
