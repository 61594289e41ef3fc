"""What came of running a script once."""

from dataclasses import dataclass, field

from hivebench.cluster.hive import Statement
from hivebench.engines.engine import History
from hivebench.experiment.script import Step
from hivebench.results.records import Job, NodeUse


@dataclass
class Measurement:
    settle_seconds: float
    # Up to the first that did not succeed.
    ran: list[tuple[Step, Statement]] = field(default_factory=list)
    # The statement whose rows are the answer. One that reads a written table back is not among the timed ones.
    answer: Statement | None = None
    plans: list[str] = field(default_factory=list)
    explain_seconds: float = 0
    nodes: dict[str, NodeUse] = field(default_factory=dict)
    history: History = field(default_factory=dict)
    jobs: list[Job] | None = None
    totals: dict[str, float] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def last(self) -> Statement:
        return self.ran[-1][1]

    @property
    def log(self) -> str:
        return "\n".join(statement.log for _, statement in self.ran)

    def total(self, part: str) -> float | None:
        """One of a statement's times, summed over the script."""
        parts = [getattr(statement, part) for _, statement in self.ran]
        return None if None in parts else float(sum(parts))

    def count_use(self, before: dict[str, dict[str, float]], after: dict[str, dict[str, float]]) -> None:
        for node, totals in after.items():
            so_far = self.nodes[node].model_dump() if node in self.nodes else {}
            used = {name: round(so_far.get(name, 0) + total - before[node][name], 3) for name, total in totals.items()}
            self.nodes[node] = NodeUse.model_validate(used)
