"""The only way to a measurement. It starts each trial's cluster, and restores it after a fault."""

import contextlib
import importlib.metadata
import logging
import time
from dataclasses import replace

from hivebench.answers.references import References
from hivebench.cluster import lifecycle, preflight
from hivebench.cluster.cluster import Cluster
from hivebench.data.files import dataset_files
from hivebench.data.generators.benchmark import generator_version
from hivebench.engines import ENGINES, gaps
from hivebench.engines.session import SessionFailed
from hivebench.errors import ClusterError
from hivebench.experiment.workload import Workload
from hivebench.results.clusters import ClusterShape
from hivebench.results.experiment import Experiment
from hivebench.results.folder import RunFolder
from hivebench.results.records import Batch, Execution, Tried, now
from hivebench.run.estimate import stored_bytes
from hivebench.run.loaded_cluster import LoadedCluster
from hivebench.run.manners import measure_trial
from hivebench.run.recorder import Recorder
from hivebench.run.resume import require_same_platform
from hivebench.run.trials import Trial

log = logging.getLogger(__name__)

# A trial that brings the cluster down this often has failed, and the run goes on without it.
_ATTEMPTS = 3
# Of the record, the histories and the answers.
_BYTES_PER_EXECUTION = 100_000


class Executor(contextlib.AbstractContextManager["Executor"]):
    """It holds one cluster at a time. Making it refuses what cannot work, before any cluster starts."""

    def __init__(self, experiment: Experiment, shapes: dict[str, ClusterShape], folder: RunFolder) -> None:
        self.experiment, self.folder, self._shapes = experiment, folder, shapes
        preflight.require_space(folder.path, _BYTES_PER_EXECUTION * len(experiment.cells), "or choose another --out")
        for name, shape in shapes.items():
            lifecycle.require_fit_machine(shape, stored_bytes(experiment, name))
        self._files = {name: dataset_files(experiment, name) for name in shapes}
        self._references = References(experiment, folder)
        self._lifetime = contextlib.ExitStack()
        self._started: dict[str, Cluster] = {}
        self._loaded: LoadedCluster | None = None
        # The last fault, until the cluster has been restored and has got as far as a trial.
        self._fault: str | None = None
        self.loaded_at = 0.0

    def __exit__(self, kind: object, error: object, trace: object) -> None:
        with self._lifetime:
            self._unload(is_interrupted=error is not None)

    def cluster(self, name: str) -> Cluster:
        if name not in self._started:
            self._unload(is_interrupted=False)
            self._lifetime.close()
            if len(self.experiment.clusters) > 1:
                log.info("Cluster %s: %s.", name, self._shapes[name].describe())
            self._started = {name: self._lifetime.enter_context(lifecycle.cluster_for(self._shapes[name]))}
            self._fault = None
        return self._started[name]

    def run(self, trial: Trial) -> Execution | Batch | Tried:
        """Gives the trial's record once that is on disk."""
        cluster = self.cluster(trial.cell.cluster)
        while not (record := self._attempt(trial, cluster)):
            # The fault may have been a follower's, and must not make this trial fail.
            trial = replace(trial, followers=())
        self.folder.append(record)
        return record

    def _attempt(self, trial: Trial, cluster: Cluster) -> Execution | Batch | Tried | None:
        """None if it has to be tried again."""
        recorder, began = Recorder(self.folder, self.experiment, self._references, trial), None
        try:
            loaded = self._loaded or self._load(trial.cell.cluster, cluster)
            loaded.sessions.prepare_for(trial)
            began, self._fault = now(), None
            return measure_trial(trial, loaded, recorder)
        except SessionFailed as failure:
            if cluster.control:
                cluster.control.clear()
            return recorder.failed_trial(now(), 0, str(failure))
        except ClusterError as symptom:
            seconds = (now() - began).total_seconds() if began else 0
            fault = cluster.nodes.fault_behind(symptom) if cluster.nodes else symptom
            self._unload(is_interrupted=True)
            if self._fault:
                raise fault from None
            self._fault = str(fault)
        if not began:
            return None
        voided = self.folder.read().voided
        attempt = 1 + sum((each.cell, each.round) == (trial.cell, trial.round) for each in voided)
        if attempt >= _ATTEMPTS:
            return recorder.failed_trial(began, seconds, self._fault)
        self.folder.append(recorder.void(attempt, began, seconds, self._fault))
        return None

    def _load(self, name: str, cluster: Cluster) -> LoadedCluster:
        """After a fault too, the data is read back as at any start."""
        if self._fault:
            log.warning("%s\nRestoring the cluster.", self._fault)
            cluster.restore()
        if cluster.disks:
            # A run that was killed while it warmed up has left them lifted.
            cluster.disks.enforce()
        self._record_start(name, cluster)
        self._loaded = loaded = LoadedCluster(self.experiment, name, cluster, self.folder)
        self._references.prepare(loaded.cells, self._files[name])
        loaded.load(self._files[name].values())
        self.loaded_at = time.perf_counter()
        return loaded

    def _record_start(self, name: str, cluster: Cluster) -> None:
        start = cluster.start_record()
        used = dict.fromkeys(cell.engine for cell in self.experiment.cells if cell.cluster == name)
        start.cluster, start.restored_after, start.missing = name, self._fault, gaps(cluster, used) + start.missing
        for engine in map(ENGINES.__getitem__, used):
            if cluster.nodes:
                engine.install(cluster.nodes)
                start.versions |= engine.versions
        if benchmark := Workload.of(self.experiment).benchmark:
            start.versions[benchmark.package] = generator_version(benchmark)
        start.versions["DuckDB"] = importlib.metadata.version("duckdb")
        for sentence in start.missing:
            log.warning("%s", sentence)
        require_same_platform(self.folder, start)
        self.folder.append(start)

    def _unload(self, is_interrupted: bool) -> None:
        loaded, self._loaded = self._loaded, None
        if loaded:
            loaded.close(is_interrupted)
