"""One run of an experiment, from choosing its folder to its report."""

import contextlib
import importlib.metadata
import itertools
import logging
import time
from collections.abc import Iterator
from pathlib import Path

from hivebench.cluster import manager
from hivebench.cluster.cluster import Cluster
from hivebench.data import tpch
from hivebench.data.files import DatasetFiles
from hivebench.engines import session_settings
from hivebench.engines.discovery import with_available_engines
from hivebench.errors import ClusterError
from hivebench.experiment.model import Experiment
from hivebench.experiment.plan import Trial, plan
from hivebench.results.folder import RunFolder
from hivebench.results.records import Execution
from hivebench.sweep.estimate import Forecast, duration
from hivebench.sweep.resume import open_folder, require_same_platform
from hivebench.sweep.runner import Runner

log = logging.getLogger(__name__)


def sweep(experiment: Experiment, backend: str | None = None, out: Path | None = None) -> RunFolder:
    shapes = manager.shapes_for(experiment.clusters, backend)
    with manager.exclusive(f"run {experiment.name}"):
        experiment = with_available_engines(experiment)
        folder = open_folder(experiment, shapes, out)
        done = {(execution.cell, execution.round) for execution in folder.read().executions}
        trials = [trial for trial in plan(experiment, session_settings) if (trial.cell, trial.round) not in done]
        if done:
            log.info("Resuming %s: %d of %d executions are done.", folder.path, len(done), experiment.executions)
        try:
            # Before any cluster starts, so that data which cannot be made is refused first.
            datasets = {name: _datasets(experiment, name) for name in {trial.cell.cluster: None for trial in trials}}
            forecast = Forecast(experiment, trials)
            for name, own in itertools.groupby(trials, key=lambda trial: trial.cell.cluster):
                if len(shapes) > 1:
                    log.info("Cluster %s: %s.", name, shapes[name].describe())
                with manager.cluster_for(shapes[name]) as cluster, _blaming_stopped_nodes(cluster):
                    _record_start(experiment, name, cluster, folder)
                    with contextlib.closing(Runner(experiment, name, cluster, folder)) as runner:
                        runner.prepare(datasets[name])
                        _run(experiment, runner, folder, list(own), forecast)
        finally:
            _report(folder)
    return folder


def _datasets(experiment: Experiment, cluster: str) -> list[DatasetFiles]:
    used = dict.fromkeys(cell.dataset for cell in experiment.cells() if cell.cluster == cluster)
    spec = experiment.clusters[cluster]
    return [DatasetFiles(experiment, name, spec) for name in used if not experiment.datasets[name].database]


@contextlib.contextmanager
def _blaming_stopped_nodes(cluster: Cluster) -> Iterator[None]:
    """A node that has stopped is the cause, and the error at hand only its symptom."""
    try:
        yield
    except ClusterError:
        cluster.require_nodes()
        raise


def _record_start(experiment: Experiment, name: str, cluster: Cluster, folder: RunFolder) -> None:
    start = cluster.start_record()
    start.cluster = name
    start.versions |= {"tpchgen-cli": tpch.generator_version()} if experiment.is_tpch else {}
    start.versions["DuckDB"] = importlib.metadata.version("duckdb")
    for sentence in start.missing:
        log.warning("%s", sentence)
    require_same_platform(folder, start)
    folder.append(start)


def _run(experiment: Experiment, runner: Runner, folder: RunFolder, trials: list[Trial], forecast: Forecast) -> None:
    last_of_round = {trial.round: trial for trial in trials}
    since, total = time.perf_counter(), experiment.executions
    with contextlib.closing(runner.run(trials)) as executions:
        for trial, execution in executions:
            forecast.finish(trial, time.perf_counter() - since)
            since = time.perf_counter()
            _show_progress(experiment, execution, forecast, total)
            if trial == last_of_round[trial.round] and forecast.left:
                _report(folder, figures=False)


def _show_progress(experiment: Experiment, execution: Execution, forecast: Forecast, total: int) -> None:
    cell = [
        execution.engine,
        execution.query,
        execution.dataset,
        *([execution.variant] if len(experiment.variants) > 1 else []),
    ]
    log.info(
        "[%*d/%d] round %d  %-28s %6.1f s  %-7s %s",
        len(str(total)),
        total - len(forecast.left),
        total,
        execution.round,
        " ".join(cell),
        execution.seconds,
        execution.status,
        f"{duration(forecast.seconds_left())} left" if forecast.left else "",
    )
    if execution.error:
        log.warning("%s", execution.error)


def _report(folder: RunFolder, figures: bool = True) -> None:
    run = folder.read()
    if run.executions:
        # Imported late: the plotting libraries take a second to load, which would delay the first query.
        from hivebench.report.build import write_report

        write_report(run, folder.path, figures)
