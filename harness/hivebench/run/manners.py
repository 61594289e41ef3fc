"""Measures a trial in its manner: one query, a batch in turn or merged, or several connections at once."""

import time
from collections.abc import Callable, Iterator
from functools import partial

from hivebench.answers.reruns import Production, Reruns
from hivebench.engines import ENGINES, read_by
from hivebench.engines.measurement import Measurement
from hivebench.engines.streams import Streams
from hivebench.engines.timing import Work, add_history, measure, time_script
from hivebench.experiment.merged_batches import merged
from hivebench.results.experiment import Cell, Settings
from hivebench.results.records import Batch, Execution, Merge, Tried, now
from hivebench.run.loaded_cluster import LoadedCluster
from hivebench.run.recorder import Recorder
from hivebench.run.suspend_detector import awake
from hivebench.run.trials import Planned, Probe, Trial
from hivebench.run.warming import warm
from hivebench.sql.merging.merged import Merged
from hivebench.sql.script import HiveScript

# How many times as long a script may take when it is run again without its optimisations.
_PATIENCE, _LEAST_PATIENCE_SECONDS = 10, 60


def measure_trial(trial: Trial, loaded: LoadedCluster, recorder: Recorder) -> Execution | Batch | Tried:
    if not trial.session.is_warm:
        return _at_once(trial, loaded, recorder)
    warmed = warm(trial, loaded)
    if trial.probe:
        return _probed(trial, trial.probe, loaded, recorder)
    merge, executions = None, []
    if trial.manner == "merged":
        merging = merged(loaded.experiment, [each.cell for each in trial.executions])
        executions = list(_merged(trial, merging, loaded, recorder))
        queries = [each.query for each in executions]
        merge = Merge(
            table=merging.table, queries=queries, alone=merging.alone, script=merging.text, suffix=merging.suffix
        )
    done = {each.id for each in executions}
    for planned in (each for each in trial.executions if each.id not in done):
        measured = _alone(trial, planned, loaded, recorder)
        executions.append(_recorded(trial, planned, measured, loaded, recorder))
    executions[0].warmups, executions[0].warmup_seconds = warmed.executions, warmed.seconds
    if trial.manner == "single":
        executions[0].cold_seconds = warmed.cold_seconds
        return executions[0]
    seconds = sum(each.seconds for each in executions)
    return Batch(id=trial.id, manner=trial.manner, seconds=seconds, executions=executions, merge=merge)


def _work(trial: Trial, cell: Cell, loaded: LoadedCluster, recorder: Recorder) -> Work:
    work = loaded.work(cell)._replace(to_read=recorder.to_read(cell))
    if probe := trial.probe:
        return work._replace(
            settings=work.settings | probe.settings, timeout=probe.timeout, needs_plan=probe.needs_plan
        )
    return work._replace(needs_plan=recorder.needs_plan(cell))


def _probed(trial: Trial, probe: Probe, loaded: LoadedCluster, recorder: Recorder) -> Tried:
    start = time.perf_counter()
    measured = _alone(trial, trial.executions[0], loaded, recorder)
    # Other settings may run other code, which is cold the first time.
    is_hopeful = not measured.last.error and (measured.total("seconds") or 0) < probe.hopeless_seconds
    if is_hopeful and probe.scope not in ("default", "play-off") and trial.cell in loaded.sessions.steady:
        measured = _alone(trial, trial.executions[0], loaded, recorder)
    return recorder.tried(measured, time.perf_counter() - start)


def _alone(trial: Trial, planned: Planned, loaded: LoadedCluster, recorder: Recorder) -> Measurement:
    session = loaded.sessions.warm(trial.session, planned.engine)
    with awake():
        measured = measure(session, _work(trial, planned.cell, loaded, recorder))
    loaded.sessions.drop_if_spoilt_by(measured)
    return measured


def _recorded(
    trial: Trial, planned: Planned, measured: Measurement, loaded: LoadedCluster, recorder: Recorder
) -> Execution:
    work, reruns = _work(trial, planned.cell, loaded, recorder), None
    patience = min(work.timeout, max(_LEAST_PATIENCE_SECONDS, _PATIENCE * (measured.total("seconds") or 0)))

    def run(script: HiveScript, settings: Settings) -> Production | None:
        again = work._replace(script=script, settings=work.settings | settings, timeout=patience, needs_plan=False)
        result = time_script(loaded.sessions.warm(trial.session, planned.engine), again)
        loaded.sessions.drop_if_spoilt_by(result)
        return None if result.last.error else result.produced

    if isinstance(work.script, HiveScript) and loaded.is_repeatable(planned.cell):
        own = partial(loaded.servers_own, planned.cell.engine)
        reruns = Reruns(work.script, run, read_by(planned.cell.engine, work.script.settings | work.settings), own)
    return recorder.execution(planned, measured, loaded.changed(planned.cell), reruns)


def _merged(trial: Trial, merging: Merged, loaded: LoadedCluster, recorder: Recorder) -> Iterator[Execution]:
    """The first query's execution holds the shared scan, so that its time and counters are counted once."""
    by_query = {each.cell.query: each for each in trial.executions}
    clean_ups: list[Callable[[], None]] = []
    parts: list[Measurement] = []
    for script, queries in merging.parts:
        planned = [by_query[query] for query in queries]
        if parts and parts[0].last.error:
            failure = f"The script with the shared scan did not end. {parts[0].last.error}"
            yield from (recorder.failed(each, now(), failure) for each in planned)
            continue
        session, cell = loaded.sessions.warm(trial.session, planned[0].engine), planned[0].cell
        work = _work(trial, cell, loaded, recorder).as_part(len(parts), script)
        with awake():
            measured = time_script(session, work, clean_ups)
        # A query that was a branch of the scan has only its rows to fetch.
        parts.append(add_history(session, measured, needs_job=not parts))
        for answer, each in enumerate(planned):
            yield recorder.execution(each, measured, loaded.changed(each.cell), answer=answer)
    for clean_up in reversed(clean_ups):
        clean_up()
    for measured in parts:
        loaded.sessions.drop_if_spoilt_by(measured)


def _at_once(trial: Trial, loaded: LoadedCluster, recorder: Recorder) -> Batch:
    works: dict[int, list[Work]] = {}
    firsts = {each.cell: each for each in reversed(trial.executions)}
    for each in trial.executions:
        work = _work(trial, each.cell, loaded, recorder)
        works.setdefault(each.stream, []).append(work if firsts[each.cell] == each else work._replace(needs_plan=False))
    streams = Streams(loaded.cluster, ENGINES[trial.cell.engine], dict(trial.session.settings))
    with awake():
        measurements = streams.run(list(works.values()), loaded.experiment.arrival)
    pairs = zip(trial.executions, measurements, strict=True)
    return Batch(
        id=trial.id,
        manner=trial.manner,
        seconds=max(each.ended for each in streams.connections),
        executions=[_recorded(trial, each, measured, loaded, recorder) for each, measured in pairs],
        connections=streams.connections,
        containers=streams.containers,
        nodes=streams.use.nodes,
        host_cpu_seconds=streams.use.host_cpu_seconds,
    )
