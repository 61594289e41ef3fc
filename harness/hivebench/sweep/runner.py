"""Runs trials on a started cluster."""

import contextlib
import itertools
import logging
import platform
from collections.abc import Generator, Iterable, Iterator
from datetime import datetime

from hivebench.cluster.attached import Attached
from hivebench.cluster.managed import Managed
from hivebench.data import guest, loader
from hivebench.data.checker import Answer, Verdict
from hivebench.data.files import DatasetFiles
from hivebench.engines import ENGINES
from hivebench.engines.measurement import Measurement
from hivebench.engines.session import ANY_JOB, Session, Target
from hivebench.errors import ClusterError, InputError
from hivebench.experiment.model import Experiment
from hivebench.experiment.plan import Trial
from hivebench.experiment.script import Script
from hivebench.experiment.workload import script_for, warmup_for
from hivebench.results.folder import RunFolder
from hivebench.results.records import Checked, Execution, Explained, Loaded, Timed, now
from hivebench.sweep.checking import Checking
from hivebench.sweep.resume import require_same_data
from hivebench.sweep.settings import require_settings
from hivebench.sweep.vigil import awake

log = logging.getLogger(__name__)

# A query that brings the cluster down this often has failed, and the sweep goes on without it.
_ATTEMPTS = 3
_PRUNE_EVERY = 10


class Runner:
    """`name` is the cluster's in the experiment. Closing it removes what it put on an attached cluster."""

    def __init__(self, experiment: Experiment, name: str, cluster: Managed | Attached, folder: RunFolder) -> None:
        self._experiment, self._name, self._cluster, self._folder = experiment, name, cluster, folder
        self._cells = [cell for cell in experiment.cells() if cell.cluster == name]
        self._earlier = folder.read()
        self._explained = set(self._earlier.plans)
        self._checking = Checking(experiment, folder, self._earlier)
        self._warmed: set[str] = set()
        self._files: dict[str, DatasetFiles] = {}
        used = dict.fromkeys(cell.dataset for cell in self._cells)
        self._targets = {name: Target(database) for name in used if (database := experiment.datasets[name].database)}
        self._visits = contextlib.ExitStack()
        self._counter = itertools.count(1)

    def prepare(self, datasets: list[DatasetFiles]) -> None:
        self._require_settings_and_databases()
        self._files = {files.name: files for files in datasets}
        self._checking.prepare(self._cells, self._files)
        for target, loaded in self._load(datasets):
            loaded.cluster, self._targets[loaded.name] = self._name, target
            require_same_data(self._folder, self._earlier, loaded)
            self._folder.append(loaded)

    def close(self) -> None:
        self._visits.close()

    def run(self, trials: Iterable[Trial]) -> Generator[tuple[Trial, Execution], None, None]:
        """Nothing is timed while the caller has an execution in hand."""
        for _, same_session in itertools.groupby(trials, key=lambda trial: trial.session):
            with contextlib.ExitStack() as open_session:
                session = None
                for trial in same_session:
                    if session is None:
                        session = open_session.enter_context(
                            Session(self._cluster, trial.session.engine, dict(trial.session.settings))
                        )
                        self._warm_up(session)
                    began = now()
                    try:
                        execution = self._execute(session, trial)
                    except ClusterError as symptom:
                        if not (execution := self._record_fault(trial, began, symptom)).void:
                            yield trial, execution
                        raise
                    yield trial, execution
                    if next(self._counter) % _PRUNE_EVERY == 0:
                        self._cluster.prune()
                    if execution.status == "timeout" or not session.is_warm:
                        open_session.close()
                        session = None

    def _require_settings_and_databases(self) -> None:
        scripts = (script_for(self._experiment, cell.query, cell.dataset) for cell in self._cells)
        with contextlib.closing(self._cluster.connect()) as hive:
            require_settings(hive, self._experiment.variants, {str(each.where): each.settings for each in scripts})
            for name, target in self._targets.items():
                if error := hive.execute(f"USE `{target.database}`").error:
                    raise InputError(f"Dataset {name}: {error}")

    def _load(self, datasets: list[DatasetFiles]) -> Iterator[tuple[Target, Loaded]]:
        cluster = self._cluster
        if isinstance(cluster, Attached):
            engine = "tez" if "tez" in self._experiment.engines else self._experiment.engines[0]
            run = f"{platform.node()} {self._folder.path.resolve()} {self._name}"
            yield from (self._visits.enter_context(guest.visiting(cluster, files, engine, run)) for files in datasets)
        else:
            earlier = self._earlier.datasets
            layouts = [loader.Layout(cluster, files, earlier.get((self._name, files.name))) for files in datasets]
            yield from zip((layout.target for layout in layouts), loader.load(cluster, layouts), strict=True)

    def _warm_up(self, session: Session) -> None:
        # Only the services have JVMs to warm for an engine that starts its own for every job.
        if session.engine.name in self._warmed and not session.engine.keeps_containers:
            return
        self._warmed.add(session.engine.name)
        log.info("Warming up %s.", session.engine.title)
        # Each format has its own reader, whose first use would otherwise be timed.
        readers: dict[tuple[str, str], tuple[Script, Target]] = {}
        for name, target in self._targets.items():
            dataset = self._experiment.datasets[name]
            script = warmup_for(self._experiment, name) or Script(_any_scan(self._files.get(name)))
            readers.setdefault((dataset.format, dataset.codec), (script, target))
        warmup = session.warm_up(list(readers.values()))
        warmup.cluster = self._name
        self._folder.append(warmup)

    def _record_fault(self, trial: Trial, began: datetime, symptom: ClusterError) -> Execution:
        seconds, cell = (now() - began).total_seconds(), trial.cell
        attempt = 1 + sum((each.cell, each.round) == (cell, trial.round) for each in self._earlier.voided)
        is_void = attempt < _ATTEMPTS
        if not is_void and cell not in self._explained:
            sql = script_for(self._experiment, cell.query, cell.dataset).sql
            self._folder.append(Explained(**cell._asdict(), sql=sql, settings={}, seconds=0))
        execution = Execution(
            **cell._asdict(),
            id=f"{trial.id}-{attempt}" if is_void else trial.id,
            round=trial.round,
            status="failed",
            error=self._cluster.fault_behind(symptom),
            void=is_void,
            started_at=began,
            seconds=seconds,
            settle_seconds=0,
            polling_seconds=ENGINES[cell.engine].polling_seconds[self._cluster.shape.profile],
            checked=Checked(),
        )
        self._folder.append(execution)
        return execution

    def _execute(self, session: Session, trial: Trial) -> Execution:
        cell, experiment = trial.cell, self._experiment
        script, target = script_for(experiment, cell.query, cell.dataset), self._targets[cell.dataset]
        variant = experiment.variants[cell.variant]
        with awake():
            measured = session.measure(script, target, variant, experiment.timeout, explain=cell not in self._explained)
        if cell not in self._explained:
            self._explained.add(cell)
            self._folder.append(
                Explained(
                    **cell._asdict(),
                    sql=script.sql,
                    ignored=script.ignored,
                    settings=session.settings_for(target, variant),
                    plan="\n\n".join(measured.plans) or None,
                    matching_rows=self._checking.matching_rows(cell),
                    seconds=measured.explain_seconds,
                )
            )
        outcome = measured.last.outcome
        if outcome == "done":
            verdict = self._checking.check(trial, measured.answer)
        else:
            verdict = Verdict(outcome, measured.last.error, Checked())
        execution = _record(trial, measured, verdict, session.engine.polling_seconds[self._cluster.shape.profile])
        for name, content in {"operation.log": measured.log.encode(), **measured.history}.items():
            self._folder.keep_history(trial.id, name, content)
        if outcome == "done" and measured.answer and len(measured.answer.rows) == measured.answer.row_count:
            answer, baseline = Answer.of(measured.answer), cell.variant == next(iter(experiment.variants))
            self._folder.keep_answer(execution, baseline, answer.columns, answer.rows)
        # Last, so that a recorded execution has all its files.
        self._folder.append(execution)
        return execution


def _any_scan(files: DatasetFiles | None) -> str:
    """For a workload without a warmup.sql. An existing table may be far too large to scan for that."""
    if files is None:
        return ANY_JOB
    largest = next(iter(files.tables))
    column = next(iter(files.workload.tables[largest]))
    return f"SELECT `{column}`, count(*) AS n FROM `{largest}` GROUP BY `{column}` ORDER BY n DESC LIMIT 1"


def _record(trial: Trial, measured: Measurement, verdict: Verdict, polling_seconds: float) -> Execution:
    timed = [
        Timed(line=step.line, opening=" ".join(step.sql.split())[:80], seconds=each.seconds)
        for step, each in measured.ran
    ]
    return Execution(
        **trial.cell._asdict(),
        **verdict._asdict(),
        id=trial.id,
        round=trial.round,
        notes=measured.notes,
        started_at=measured.ran[0][1].started_at,
        seconds=sum(each.seconds for each in timed),
        compile_seconds=measured.total("compile_seconds"),
        fetch_seconds=measured.total("fetch_seconds"),
        settle_seconds=measured.settle_seconds,
        polling_seconds=polling_seconds,
        rows=measured.answer.row_count if measured.answer and measured.last.outcome == "done" else None,
        nodes=measured.nodes,
        jobs=measured.jobs,
        totals=measured.totals,
        statements=timed if len(timed) > 1 else [],
    )
