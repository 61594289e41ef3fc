"""Keeps a session warm from one trial to the next, and the cluster tidy."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass

from hivebench.cluster.cluster import Cluster
from hivebench.engines import prune
from hivebench.engines.engine import Engine
from hivebench.engines.measurement import Measurement
from hivebench.engines.session import Session, SessionFailed
from hivebench.results.experiment import Cell, Settings
from hivebench.results.records import LateJobs
from hivebench.run.trials import SessionKey, Trial

_PRUNE_EVERY = 10


@dataclass
class Warmed:
    """What it took to warm a trial up."""

    # Of its own first execution, with every limit in force.
    cold_seconds: float | None = None
    executions: int = 0
    seconds: float = 0


class SessionCache:
    """It holds one session at most. `warm_up` takes a new one, and whether trials will be timed in it."""

    def __init__(
        self, cluster: Cluster, warm_up: Callable[[Session, bool], None], record: Callable[[LateJobs], None]
    ) -> None:
        self._cluster, self._warm_up, self._record = cluster, warm_up, record
        self._key: SessionKey | None = None
        self._session: Session | None = None
        self._services = contextlib.ExitStack()
        self._warmed: set[str] = set()
        self._failures: dict[object, SessionFailed] = {}
        self._unpruned = 0
        # The cells that are warm in the session that it holds, and those that are never to be warmed again.
        self.steady: set[Cell] = set()
        self.unwarmable: set[Cell] = set()
        # Until that cell is timed.
        self.warmed_ahead: dict[Cell, Warmed] = {}

    def prepare_for(self, trial: Trial) -> None:
        if self._unpruned >= _PRUNE_EVERY:
            prune(self._cluster)
            self._unpruned = 0
        self._unpruned += len(trial.executions)
        if trial.session.is_warm:
            self.warm(trial.session, trial.executions[0].engine)
            return
        # Its streams open their own sessions, so only the services can be warm.
        self.close()
        for engine in dict.fromkeys(each.engine for each in trial.executions):
            if engine.name not in self._warmed:
                self._open(engine, {}, is_timed=False)
                self.close()

    def warm(self, key: SessionKey, engine: Engine) -> Session:
        if self._session and (self._key, self._session.engine) == (key, engine):
            return self._session
        self.close()
        if earlier := self._failures.get((engine, key.settings)):
            raise earlier
        self._key = key
        try:
            return self._open(engine, dict(key.settings), is_timed=True)
        except SessionFailed as failure:
            self._failures[engine, key.settings] = failure
            self.close(is_interrupted=True)
            raise

    def drop_if_spoilt_by(self, measured: Measurement) -> None:
        if self._session and (measured.last.outcome == "timeout" or not self._session.is_warm):
            self.close()

    def close(self, is_interrupted: bool = False) -> None:
        session, self._session = self._session, None
        self.steady, self.warmed_ahead = set(), {}
        with self._services:
            if session:
                session.close(is_interrupted)
                if session.histories and (jobs := session.histories.late_jobs()):
                    self._record(LateJobs(jobs=jobs))

    def _open(self, engine: Engine, settings: Settings, is_timed: bool) -> Session:
        self._services.enter_context(engine.services(self._cluster, settings))
        self._session = session = engine.open(self._cluster, settings)
        # Only the services have JVMs to warm for an engine that starts its own for every job.
        if engine.keeps_containers or engine.name not in self._warmed:
            self._warm_up(session, is_timed)
            self._warmed.add(engine.name)
        return session
