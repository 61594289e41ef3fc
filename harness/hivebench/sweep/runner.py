"""Runs trials on a started cluster."""

import contextlib
import itertools
import logging
import time
from collections.abc import Generator, Iterable

from hivebench.cluster.hive import Refused
from hivebench.cluster.running import Cluster
from hivebench.data import loader
from hivebench.data.answers import Reference, as_text, first_difference
from hivebench.data.files import DatasetFiles
from hivebench.data.reference import references
from hivebench.engines.session import Session, Target
from hivebench.errors import InputError
from hivebench.experiment.model import Experiment
from hivebench.experiment.plan import Trial
from hivebench.experiment.workload import Workload
from hivebench.results.folder import RunFolder
from hivebench.results.records import Execution, Explained, Status
from hivebench.sweep.resume import require_same_data

log = logging.getLogger(__name__)


class Runner:
    """`name` is the cluster's in the experiment."""

    def __init__(
        self, experiment: Experiment, name: str, cluster: Cluster, datasets: list[DatasetFiles], folder: RunFolder
    ) -> None:
        self._experiment = experiment
        self._name = name
        self._cluster = cluster
        self._folder = folder
        self._workload = Workload.named(experiment.workload)
        self._check_settings()
        earlier = folder.read()
        self._explained = set(earlier.plans)
        self._warmed: set[str] = set()
        self._references = {files.name: self._answers(files) for files in datasets}
        self._layouts = {
            files.name: loader.Layout(cluster, files, earlier.datasets.get((name, files.name))) for files in datasets
        }
        for loaded in loader.load(cluster, list(self._layouts.values())):
            loaded.cluster = name
            require_same_data(folder, earlier, loaded)
            folder.append(loaded)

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
                    execution = self._execute(session, trial)
                    yield trial, execution
                    if execution.status == "timeout" or not session.is_warm:
                        open_session.close()
                        session = None

    def _check_settings(self) -> None:
        with contextlib.closing(self._cluster.connect()) as hive:
            for variant, settings in self._experiment.variants.items():
                for key, value in settings.items():
                    try:
                        hive.rows(f"SET {key}={value}")
                    except Refused as error:
                        raise InputError(f"Variant {variant}: Hive refuses {key}={value}. {error}") from None

    def _answers(self, files: DatasetFiles) -> dict[str, Reference]:
        queries = {query: self._sql(query, files.name) for query in self._experiment.queries}
        return references(self._workload, files.sources, queries)

    def _sql(self, query: str, dataset: str) -> str:
        return self._workload.sql(query, self._experiment.scale_of(dataset))

    def _warm_up(self, session: Session) -> None:
        # Only the services have JVMs to warm for an engine that starts its own for every job.
        if session.engine.name in self._warmed and not session.engine.keeps_containers:
            return
        self._warmed.add(session.engine.name)
        log.info("Warming up %s.", session.engine.title)
        # Each format has its own reader, whose first use would otherwise be timed.
        readers: dict[tuple[str, str], Target] = {}
        for layout in self._layouts.values():
            readers.setdefault((layout.files.dataset.format, layout.files.dataset.codec), layout.target)
        warmup = session.warm_up(self._workload.warmup, list(readers.values()))
        warmup.cluster = self._name
        self._folder.append(warmup)

    def _execute(self, session: Session, trial: Trial) -> Execution:
        cell = trial.cell
        reference = self._references[cell.dataset][cell.query]
        sql, target = self._sql(cell.query, cell.dataset), self._layouts[cell.dataset].target
        settings = session.settings_for(target, self._experiment.variants[cell.variant])
        if cell not in self._explained:
            start = time.perf_counter()
            plan = session.explain(sql, target, settings)
            seconds, matching = time.perf_counter() - start, reference.matching_rows
            self._folder.append(
                Explained(
                    **cell._asdict(), sql=sql, settings=settings, plan=plan, matching_rows=matching, seconds=seconds
                )
            )
            self._explained.add(cell)

        measured = session.measure(sql, target, settings, self._experiment.timeout)
        statement = measured.statement
        rows = [[as_text(value) for value in row] for row in statement.rows]
        status: Status
        if statement.outcome == "done":
            error = first_difference(reference, rows)
            status = "wrong" if error else "ok"
        else:
            status, error = statement.outcome, statement.error
        execution = Execution(
            **cell._asdict(),
            id=trial.id,
            round=trial.round,
            status=status,
            error=error,
            notes=measured.notes,
            started_at=statement.started_at,
            seconds=statement.seconds,
            compile_seconds=statement.compile_seconds,
            fetch_seconds=statement.fetch_seconds,
            settle_seconds=measured.settle_seconds,
            polling_seconds=session.engine.polling_seconds[self._cluster.shape.profile],
            rows=len(rows) if statement.outcome == "done" else None,
            nodes=measured.nodes,
            jobs=measured.jobs,
        )
        for name, content in {"operation.log": statement.log.encode(), **measured.history}.items():
            self._folder.keep_history(trial.id, name, content)
        if statement.outcome == "done":
            baseline = cell.variant == next(iter(self._experiment.variants))
            self._folder.keep_answer(execution, baseline, statement.columns, rows)
        # Last, so that a recorded execution has all its files.
        self._folder.append(execution)
        return execution
