"""One run of an experiment, from choosing its folder to its report."""

import contextlib
import importlib.metadata
import logging
import time
from pathlib import Path

from hivebench.cluster import manager
from hivebench.cluster.running import Cluster
from hivebench.data import tpch
from hivebench.engines import session_settings
from hivebench.errors import ClusterError
from hivebench.experiment.model import Experiment
from hivebench.experiment.plan import Trial, plan
from hivebench.results.folder import RunFolder
from hivebench.results.records import Execution, Start
from hivebench.sweep.estimate import Forecast, duration
from hivebench.sweep.resume import open_folder, require_same_platform
from hivebench.sweep.runner import Runner

log = logging.getLogger(__name__)


def sweep(experiment: Experiment, backend: str | None = None, out: Path | None = None) -> RunFolder:
    with manager.exclusive(f"run {experiment.name}"):
        shape = manager.shape_for(experiment.cluster, backend)
        folder = open_folder(experiment, shape, out)
        done = {execution.id for execution in folder.read().executions}
        trials = [trial for trial in plan(experiment, session_settings) if trial.id not in done]
        if done:
            log.info("Resuming %s: %d of %d executions are done.", folder.path, len(done), experiment.executions)
        try:
            if trials:
                with manager.cluster_for(shape) as cluster:
                    _record_start(cluster, folder)
                    _run(experiment, cluster, folder, trials)
        finally:
            _report(folder)
    return folder


def _record_start(cluster: Cluster, folder: RunFolder) -> None:
    tools = {"tpchgen-cli": tpch.generator_version(), "DuckDB": importlib.metadata.version("duckdb")}
    machine, versions = cluster.backend.machine(), cluster.versions() | tools
    start = Start(shape=cluster.shape, machine=machine, versions=versions, seconds=cluster.start_seconds)
    require_same_platform(folder, start)
    folder.append(start)


def _run(experiment: Experiment, cluster: Cluster, folder: RunFolder, trials: list[Trial]) -> None:
    last_of_round = {trial.round: trial for trial in trials}
    try:
        runner = Runner(experiment, cluster, folder)
        forecast, since = Forecast(experiment, trials), time.perf_counter()
        with contextlib.closing(runner.run(trials)) as executions:
            for trial, execution in executions:
                forecast.finish(trial, time.perf_counter() - since)
                since = time.perf_counter()
                _show_progress(experiment, execution, forecast)
                if trial == last_of_round[trial.round] and forecast.left:
                    _report(folder)
    except ClusterError:
        # A node that has stopped is the cause, and the error at hand only its symptom.
        cluster.require_nodes()
        raise


def _show_progress(experiment: Experiment, execution: Execution, forecast: Forecast) -> None:
    total = experiment.executions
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


def _report(folder: RunFolder) -> None:
    run = folder.read()
    if run.executions:
        # Imported late: the plotting libraries take a second to load, which would delay the first query.
        from hivebench.report.build import write_report

        write_report(run, folder.path)
