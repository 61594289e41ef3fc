"""One user's connection to an engine."""

import contextlib
from abc import abstractmethod
from collections.abc import Callable
from typing import Any

from hivebench.clients.hiveserver2 import Reply, applications_in
from hivebench.cluster.cluster import Cluster
from hivebench.engines.engine import Engine
from hivebench.engines.measurement import Produced
from hivebench.engines.target import Target
from hivebench.errors import ClusterError, HivebenchError
from hivebench.results.experiment import Settings
from hivebench.sql.outputs import Output
from hivebench.sql.script import Step


class SessionFailed(ClusterError):
    """The nodes are up, and a session with settings of its own cannot run a job."""


class Session(contextlib.AbstractContextManager["Session"]):
    """One that `is_alone` is not among several streams, so whatever the cluster does meanwhile is its work."""

    def __init__(self, engine: Engine, cluster: Cluster, settings: Settings, is_alone: bool = True) -> None:
        self.engine, self.cluster, self.settings, self.is_alone = engine, cluster, settings, is_alone
        self.control = cluster.control if is_alone else None
        self.histories = engine.history_source(cluster)
        # Those that it is known to have on YARN.
        self.applications: set[str] = set()
        self.awaits_jobs = False

    def __exit__(self, kind: object, error: object, trace: object) -> None:
        self.close(is_interrupted=error is not None)

    def begin(self, script: Any, target: Target) -> Callable[[], None]:
        """Prepares for a script, untimed. Gives what removes the things that the script will make."""
        return lambda: None

    @abstractmethod
    def execute(self, step: Step, settings: Settings, timeout: float) -> Reply:
        """Times one step of the script that was begun."""

    def explain(self, step: Step, settings: Settings) -> Reply | None:
        """A plan with a line in each row, if the step has one."""
        return None

    def results(self, replies: list[Reply]) -> list[Produced]:
        """Each result set, once every step has succeeded."""
        return [Produced(replies[-1].result)]

    def read_back(self, output: Output, most_rows: int, settings: Settings, timeout: float) -> Produced:
        """A table or a folder that the script has filled. This is not timed."""
        return Produced(error=f"{self.engine.title} cannot read it back")

    def known_fault(self) -> str | None:
        """Why the script that has just run cannot have given the right answer, where the engine does not say so."""
        return None

    def note_applications(self, log: str) -> None:
        """Where other users' applications run too, ours are known by the logs that name them."""
        if not self.control:
            self.applications |= applications_in(log)
        if self.histories:
            self.histories.note_log(log)

    def effective_settings(self) -> Settings:
        return self.settings

    def close(self, is_interrupted: bool = False) -> None:
        """One that `is_interrupted` may be in mid-call, and its cluster may be broken."""
        if self.histories:
            with contextlib.suppress(HivebenchError):
                self.histories.close(is_wanted=(self.awaits_jobs or not self.is_alone) and not is_interrupted)
        if self.control and not is_interrupted:
            self.control.clear()

    @property
    def is_warm(self) -> bool:
        """False once its containers are known to have gone."""
        is_watched = self.control and self.engine.keeps_containers
        return not is_watched or self.cluster.applications() == self.applications

    def failure(self, what: str) -> ClusterError:
        return (SessionFailed if self.settings else ClusterError)(f"{self.engine.title} {what}")
