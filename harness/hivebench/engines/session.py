"""A Hive session on one engine. It is the only holder of containers while it is open."""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from types import TracebackType
from typing import Self

from hivebench.cluster import runtime
from hivebench.cluster.hive import Statement
from hivebench.cluster.running import Cluster, wait_for
from hivebench.engines import ENGINES
from hivebench.engines.engine import History, Splits
from hivebench.errors import ClusterError
from hivebench.experiment.model import EngineName, Settings
from hivebench.results.records import Job, NodeUse, Warmup, now

_HISTORY_SECONDS = 15


@dataclass(frozen=True)
class Target:
    """Loaded tables."""

    database: str
    splits: Splits
    settings: Settings = field(default_factory=dict)


@dataclass(frozen=True)
class Measurement:
    statement: Statement
    settle_seconds: float
    nodes: dict[str, NodeUse]
    history: History
    jobs: list[Job] | None
    notes: list[str]


class Session:
    def __init__(self, cluster: Cluster, engine: EngineName, settings: Settings) -> None:
        self.cluster = cluster
        self.engine = ENGINES[engine](cluster.hdfs)
        self._own_settings = settings
        self._hive = cluster.connect({"hive.execution.engine": engine} | settings)
        self._applications: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if error is None:
            self._hive.close()
            self.cluster.clear()
        else:
            self._hive.abandon()

    def settings_for(self, target: Target, variant: Settings) -> Settings:
        """What is sent with a statement. It is gone after it, so no variant leaks into the next."""
        per_statement = {key: value for key, value in variant.items() if key not in self._own_settings}
        return self.engine.split_settings(target.splits) | target.settings | per_statement

    def run(self, sql: str, target: Target) -> Statement:
        """Runs a statement that must succeed, untimed."""
        self._use(target)
        statement = self._hive.execute(sql, self.settings_for(target, {}))
        if statement.error:
            raise ClusterError(f"{self.engine.title} could not run a job:\n{self._cause(statement)}")
        return statement

    def warm_up(self, sql: str, targets: Sequence[Target]) -> Warmup:
        """Proves that the engine runs jobs, and gets its long-lived JVMs past their slow start on each target."""
        at, start = now(), time.perf_counter()
        for target in [*targets, targets[0]] if self.engine.keeps_containers else targets[:1]:
            self.run(sql, target)
        self._settle()
        self._applications = self.cluster.yarn.running()
        held = self.cluster.yarn.allocation()
        return Warmup(
            at=at,
            engine=self.engine.name,
            seconds=time.perf_counter() - start,
            containers=held.containers,
            megabytes=held.megabytes,
            settings=self._effective_settings(),
        )

    @property
    def is_warm(self) -> bool:
        return not self.engine.keeps_containers or self.cluster.yarn.running() == self._applications

    def explain(self, sql: str, target: Target, settings: Settings) -> str | None:
        self._use(target)
        statement = self._hive.execute(f"EXPLAIN\n{sql}", settings | {"hive.explain.user": "false"})
        # Without the names of the query and the database, so that two plans can be compared.
        lines = [line.rstrip() for (line,) in statement.rows if not re.match(r"\s*Dag(Id|Name):", line)]
        return None if statement.error else "\n".join(lines).strip().replace(f"{target.database}.", "")

    def measure(self, sql: str, target: Target, settings: Settings, timeout: float) -> Measurement:
        self._use(target)
        settle_seconds = self._settle()
        before = self.cluster.totals()
        statement = self._hive.execute(sql, settings, timeout)
        after = self.cluster.totals()
        nodes = {
            node: NodeUse.model_validate({name: round(total - before[node][name], 3) for name, total in totals.items()})
            for node, totals in after.items()
        }
        notes = [] if self.is_warm else ["the engine's session started or ended during this execution"]
        if statement.outcome == "failed":
            statement.error = self._cause(statement)
        history = self._history(statement)
        if history is None:
            return Measurement(statement, settle_seconds, nodes, {}, None, [*notes, "the engine left no history"])
        return Measurement(statement, settle_seconds, nodes, history, self.engine.jobs(history), notes)

    def _use(self, target: Target) -> None:
        self._hive.rows(f"USE {target.database}")

    def _settle(self) -> float:
        """Waits for the last job's application master, which would take a slot from the next."""
        start = time.perf_counter()
        if not self.engine.keeps_containers and not wait_for(
            lambda: self.cluster.yarn.allocation().containers == 0, 15
        ):
            self.cluster.clear()
        return time.perf_counter() - start

    def _history(self, statement: Statement) -> History | None:
        deadline = time.monotonic() + (_HISTORY_SECONDS if statement.outcome == "done" else 2)
        while (history := self.engine.history(statement.log)) is None and time.monotonic() < deadline:
            time.sleep(0.05)
        return history

    def _cause(self, statement: Statement) -> str:
        """Hive's error is often just a return code; the reason is in its log or with YARN."""
        self.cluster.require_nodes()
        lines = [
            statement.error or "",
            *re.findall(r"^(?:ERROR : |Caused by: )(?!FAILED: )(.+)", statement.log, re.MULTILINE),
            *self.cluster.yarn.diagnostics(statement.started_at.timestamp()).splitlines(),
        ]
        causes = dict.fromkeys(line.strip()[:600] for line in lines if line.strip() and not re.match(r"\s+at ", line))
        return "\n".join(list(causes)[:12])

    def _effective_settings(self) -> Settings:
        configured = (
            key for key in runtime.configured_keys() if re.match(r"(hive|tez|spark|mapreduce|yarn\.app)\.", key)
        )
        keys = sorted(key for key in {*configured, *self._own_settings} if not re.search("(?i)classpath|jars", key))
        values = {key: self._hive.rows(f"SET {key}")[0][0].partition("=") for key in keys}
        # Paths in JVM flags are long, and differ from one machine to the next.
        return {key: re.sub(r"(?<=[:=])/[^/]\S+", "...", value) for key, (_, is_set, value) in values.items() if is_set}
