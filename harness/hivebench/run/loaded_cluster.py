"""A started cluster with an experiment's datasets on it."""

import contextlib
import getpass
import logging
import platform
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from hivebench.cluster.cluster import Cluster
from hivebench.data import loader
from hivebench.data.files import DatasetFiles
from hivebench.data.loader import Layout
from hivebench.engines import default_engines, quickest, read_by
from hivebench.engines.private_copies import remove_copies
from hivebench.engines.session import Session
from hivebench.engines.setting_checks import Asked, current_settings, require_settings
from hivebench.engines.target import Target
from hivebench.engines.timing import ANY_JOB, Work, warm_up
from hivebench.errors import ClusterError, HivebenchError, InputError
from hivebench.experiment.workload import engine_of, script_of, warmup_for
from hivebench.paths import digest
from hivebench.results.experiment import Cell, Experiment, Settings
from hivebench.results.folder import RunFolder
from hivebench.results.records import Moved
from hivebench.run.resume import require_same_data
from hivebench.run.session_cache import SessionCache
from hivebench.sql.script import HiveScript, Script

log = logging.getLogger(__name__)


class Changed(NamedTuple):
    """Of a cell's settings."""

    # Those that its engine reads, and that differ from the server's own.
    settings: Settings
    # Those that the first cluster's engine has, and its own has not.
    gone: list[str]


class LoadedCluster:
    """`name` is the cluster's in the experiment. Making it tries the experiment's settings and databases."""

    def __init__(self, experiment: Experiment, name: str, cluster: Cluster, folder: RunFolder) -> None:
        self.experiment, self.cluster, self._folder, self._name = experiment, cluster, folder, name
        self.cells = [cell for cell in experiment.cells if cell.cluster == name]
        self.sessions = SessionCache(cluster, self._warm_up, folder.append)
        used = dict.fromkeys(cell.dataset for cell in self.cells)
        self._run = f"{platform.node()} {getpass.getuser()} {folder.path.resolve()} {name}"
        cluster.run_id = digest(self._run)
        self._targets = {
            each: Target(database, scratch=f"hivebench_{digest(self._run)}_scratch")
            for each in used
            if (database := experiment.datasets[each].database)
        }
        self._layouts: dict[str, Layout] = {}
        with contextlib.closing(cluster.connect()) as hive:
            self._servers_own, self._gone = require_settings(hive, *self._asked_settings(), self._of_the_first())
            for dataset, target in self._targets.items():
                if error := hive.execute(f"USE `{target.database}`").error:
                    raise InputError(f"Dataset {dataset}: {error}")

    def load(self, datasets: Iterable[DatasetFiles]) -> None:
        earlier = self._folder.read().datasets
        for files in datasets:
            self._layouts[files.name] = Layout(self.cluster, files, self._run, earlier.get((self._name, files.name)))
        # Our runtimes have their usual engines, whichever the experiment uses.
        used = [cell.engine for cell in self.cells]
        engine = quickest(default_engines(self.cluster.shape) if self.cluster.control else used)
        loader.load(self.cluster, list(self._layouts.values()), engine)
        for name, layout in self._layouts.items():
            loaded, self._targets[name] = layout.read_back(), layout.target
            loaded.cluster = self._name
            require_same_data(self._folder, loaded, is_placed=self.cluster.placement is not None)
            self._folder.append(loaded)

    def close(self, is_interrupted: bool) -> None:
        with contextlib.suppress(ClusterError):
            self.sessions.close(is_interrupted)
        for engine in dict.fromkeys(engine_of(self.experiment, cell) for cell in self.cells):
            with contextlib.suppress(HivebenchError):
                if source := engine.history_source(self.cluster):
                    source.remove_all()
        for name, layout in self._layouts.items() if not self.cluster.control else []:
            with contextlib.suppress(HivebenchError):
                if moved := layout.moved():
                    self._folder.append(Moved(cluster=self._name, dataset=name, blocks=moved))
        for dataset, target in self._targets.items():
            scripts = {script_of(self.experiment, cell) for cell in self.cells if cell.dataset == dataset}
            try:
                if any(script.resources for script in scripts):
                    self.cluster.hdfs.delete(self.cluster.dataset_folder(target.scratch))
                if any(script.footprint.copies for script in scripts):
                    with contextlib.closing(self.cluster.connect()) as hive:
                        remove_copies(hive, target)
            except HivebenchError as error:
                log.warning("Could not remove the databases and folders named %s*. %s", target.scratch, error)
        for layout in (each for each in self._layouts.values() if not each.stays):
            try:
                layout.remove()
            except HivebenchError as error:
                target = layout.target
                log.warning(
                    "Could not remove the database %s and the folder %s. %s", target.database, target.folder, error
                )

    def work(self, cell: Cell) -> Work:
        experiment, target = self.experiment, self._targets[cell.dataset]
        if experiment.variants[cell.variant].splits == "hive":
            target = replace(target, splits=None)
        return Work(script_of(experiment, cell), target, experiment.settings(cell), experiment.timeout)

    @property
    def warms_until_steady(self) -> bool:
        """Not where others share the cluster, and pay for it."""
        return self.experiment.warmups is None and self.cluster.control is not None

    def is_repeatable(self, cell: Cell) -> bool:
        """Whether it changes nothing outside its session and hivebench's own databases."""
        changes = script_of(self.experiment, cell).footprint.changes
        return all(change.is_in_current_database and cell.dataset in self._layouts for _, change in changes)

    def servers_own(self, engine: str) -> Settings:
        """Those that this engine reads."""
        if not self._servers_own:
            with contextlib.closing(self.cluster.connect()) as hive:
                self._servers_own = current_settings(hive)
        return read_by(engine, self._servers_own)

    def changed(self, cell: Cell) -> Changed:
        settings = self._read_settings(cell)
        first = self.experiment.cells[0]
        before = self._read_settings(cell._replace(engine=first.engine)) if cell.cluster != first.cluster else {}
        settings = {key: value for key, value in settings.items() if key not in self._gone}
        return Changed(
            {key: value for key, value in settings.items() if self._servers_own.get(key) != value},
            [key for key in before if key not in settings],
        )

    def _read_settings(self, cell: Cell) -> Settings:
        return read_by(cell.engine, script_of(self.experiment, cell).settings | self.experiment.settings(cell))

    def _of_the_first(self) -> set[str]:
        """The settings that the experiment's first cluster has taken, if this is another."""
        first = self.experiment.cells[0].cluster
        cells = [cell for cell in self.experiment.cells if cell.cluster == first != self._name]
        return {key for cell in cells for key in self._read_settings(cell)}

    def _asked_settings(self) -> tuple[list[Asked], list[Asked]]:
        """Those that the experiment chooses, and those of its scripts."""
        experiment = self.experiment
        chosen = [
            (f"Variant {cell.variant}", *each) for cell in self.cells for each in experiment.settings(cell).items()
        ]
        chosen += [("tune.space", key, value) for key, values in experiment.tune.space.items() for value in values]
        scripts = dict.fromkeys(script_of(experiment, cell) for cell in self.cells)
        return chosen, [(str(script.where), *each) for script in scripts for each in script.settings.items()]

    def _warm_up(self, session: Session, is_timed: bool) -> None:
        """Each format has its own reader, whose first use would otherwise be timed."""
        engine, experiment = session.engine, self.experiment
        log.info("Warming up %s.", engine.title)
        works: dict[object, Work] = {}
        cells = [cell for cell in self.cells if engine_of(experiment, cell) is engine]
        for cell in cells:
            dataset = experiment.datasets[cell.dataset]
            reader = (dataset.format, dataset.codec) if engine.keeps_containers else None
            if reader not in works:
                usual = warmup_for(experiment, cell.dataset) or self._any_scan(cell.dataset)
                script = engine.warm_up_script(script_of(experiment, cell), usual)
                works[reader] = Work(script, self._targets[cell.dataset], timeout=max(experiment.timeout, 600))
        runs = list(works.values())
        # Queries that are warmed until they are steady finish the job themselves.
        warm_themselves = self.warms_until_steady and all(map(self.is_repeatable, cells))
        if is_timed and engine.keeps_containers and not warm_themselves:
            runs.append(runs[0])
        with self.cluster.without_disk_limits():
            warmup = warm_up(session, runs)
        warmup.cluster = self._name
        self._folder.append(warmup)

    def _any_scan(self, dataset: str) -> Script:
        """For a workload without a warmup.sql. An existing table may be far too large to scan for that."""
        if dataset not in self._layouts:
            return ANY_JOB
        files = self._layouts[dataset].files
        largest = next(iter(files.tables))
        column = next(iter(files.workload.tables[largest]))
        return HiveScript(
            f"SELECT `{column}`, count(*) AS n FROM `{largest}` GROUP BY `{column}` ORDER BY n DESC LIMIT 1"
        )
