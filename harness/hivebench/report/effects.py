"""What each change of engine, dataset, variant or cluster did to the times."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from hivebench.experiment.model import Cell
from hivebench.report import stats
from hivebench.report.stats import Noise, Ratio
from hivebench.results.records import Execution
from hivebench.results.run import Run


class Condition(NamedTuple):
    """A cell without its engine and query."""

    cluster: str
    dataset: str
    variant: str

    def cell(self, engine: str, query: str) -> Cell:
        return Cell(self.cluster, self.dataset, engine, self.variant, query)


class Setup(NamedTuple):
    """A cell without its query."""

    cluster: str
    dataset: str
    engine: str
    variant: str

    @property
    def condition(self) -> Condition:
        return Condition(self.cluster, self.dataset, self.variant)

    def cell(self, query: str) -> Cell:
        return Cell(*self, query)


class Timings:
    """The times of a run's right answers."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.times = {cell: {each.round: each.seconds for each in executions} for cell, executions in run.right.items()}
        self.medians = {cell: median(times.values()) for cell, times in self.times.items()}
        experiment = run.experiment
        self.setups = list(dict.fromkeys(Setup(*cell[:-1]) for cell in experiment.cells()))
        self.noise: dict[str, Noise] = {
            engine: Noise.pooled(times for cell, times in self.times.items() if cell.engine == engine)
            for engine in experiment.engines
        }
        self.polling: dict[str, float] = {execution.engine: execution.polling_seconds for execution in run.executions}

    def cells(self) -> list[Cell]:
        """Those with a time, in the experiment's order."""
        every = (setup.cell(query) for query in self.run.experiment.queries for setup in self.setups)
        return [cell for cell in every if cell in self.times]

    def typical(self, cell: Cell) -> Execution:
        """The execution whose time is the cell's median, or the one just below it."""
        executions = sorted(self.run.right[cell], key=lambda execution: execution.seconds)
        return executions[(len(executions) - 1) // 2]

    def over_best(self, cell: Cell) -> float:
        """A cell's median over that of the fastest engine on the same query, dataset and variant."""
        rivals = (cell._replace(engine=engine) for engine in self.run.experiment.engines)
        return self.medians[cell] / min(self.medians[rival] for rival in rivals if rival in self.medians)

    def worst_over_best(self) -> float:
        """The dark end of a heat map. At least 2, so that small differences look small."""
        return max([2.0, *map(self.over_best, self.medians)])


@dataclass(frozen=True)
class Effect:
    """One setup's times over another's, on the queries that were right on both."""

    factor: str
    new: Setup
    base: Setup
    suite: Ratio
    queries: dict[str, Ratio]


def effect(factor: str, new: Setup, base: Setup, after: Timings, before: Timings) -> Effect | None:
    pairs = {
        query: (after.times[new.cell(query)], before.times[base.cell(query)])
        for query in after.run.experiment.queries
        if new.cell(query) in after.times and base.cell(query) in before.times
    }
    if not pairs:
        return None
    noises = after.noise[new.engine], before.noise[base.engine]
    polling = max(after.polling[new.engine], before.polling[base.engine])
    queries = {query: stats.ratio([pair], noises, polling) for query, pair in pairs.items()}
    return Effect(factor, new, base, stats.ratio(list(pairs.values()), noises, polling), queries)


def judged(candidates: Iterable[Effect | None], factor: float = stats.SMALLEST_FACTOR) -> list[Effect]:
    """All the comparisons of one report are corrected together."""
    found = [each for each in candidates if each]
    stats.judge((ratio for each in found for ratio in (each.suite, *each.queries.values())), factor)
    return found


def effects(timings: Timings) -> list[Effect]:
    return judged(effect(factor, new, base, timings, timings) for factor, new, base in _contrasts(timings))


def _contrasts(timings: Timings) -> Iterator[tuple[str, Setup, Setup]]:
    """Each dataset, variant and cluster against the first that ran beside it, and each engine against every other."""
    engines: list[str] = list(timings.run.experiment.engines)
    baselines: dict[tuple[str, Setup], Setup] = {}
    for setup in timings.setups:
        for factor in ("dataset", "variant", "cluster"):
            base = baselines.setdefault((factor, setup._replace(**{factor: ""})), setup)
            if base != setup:
                yield factor, setup, base
        for engine in engines[: engines.index(setup.engine)]:
            yield "engine", setup, setup._replace(engine=engine)
