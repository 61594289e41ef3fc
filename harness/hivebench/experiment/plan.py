"""The order in which an experiment's executions run."""

import itertools
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from hivebench.experiment.model import Cell, EngineName, Experiment, Settings
from hivebench.experiment.workload import script_for
from hivebench.paths import digest

Item = TypeVar("Item")
# Given an engine and a cell's settings: those of them that the engine reads only when a session starts.
SessionSettings = Callable[[EngineName, Settings], Settings]


class SessionKey(NamedTuple):
    """Neighbouring trials with equal keys share a session. No session outlasts its round."""

    cluster: str
    round: int
    engine: EngineName
    settings: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Trial:
    id: str
    session: SessionKey
    cell: Cell

    @property
    def round(self) -> int:
        return self.session.round


def plan(experiment: Experiment, session_settings: SessionSettings) -> list[Trial]:
    """Each cluster runs all its rounds. Engines take turns, in an order that rotates by round. A query's datasets and
    variants run side by side in a seeded order, so that drift hits them alike, unless they need their own sessions."""
    kept, trials = set(experiment.cells()), []
    for cluster, number in itertools.product(experiment.clusters, range(1, experiment.rounds + 1)):
        for engine in _rotated(experiment.engines, number - 1):
            sessions: dict[SessionKey, list[Cell]] = {}
            for cell in filter(kept.__contains__, _interleaved(experiment, cluster, number, engine)):
                settings = script_for(experiment, cell.query, cell.dataset).settings | experiment.variants[cell.variant]
                own = tuple(sorted(session_settings(engine, settings).items()))
                sessions.setdefault(SessionKey(cluster, number, engine, own), []).append(cell)
            for session in _rotated(sorted(sessions), number - 1):
                trials += [Trial(_id(experiment, cell, number), session, cell) for cell in sessions[session]]
    return trials


def _interleaved(experiment: Experiment, cluster: str, number: int, engine: EngineName) -> Iterator[Cell]:
    for query in experiment.queries:
        pairs = itertools.product(experiment.datasets, experiment.variants)
        cells = [Cell(cluster, dataset, engine, variant, query) for dataset, variant in pairs]
        random.Random(digest(experiment.seed, number, engine, query)).shuffle(cells)
        yield from cells


def _id(experiment: Experiment, cell: Cell, number: int) -> str:
    resolved = (
        experiment.clusters[cell.cluster].model_dump(exclude_defaults=True),
        experiment.datasets[cell.dataset].model_dump(exclude_defaults=True),
        experiment.scale_of(cell.dataset),
        experiment.variants[cell.variant],
    )
    return digest(resolved, cell, number)


def _rotated(items: list[Item], steps: int) -> list[Item]:
    steps %= len(items) or 1
    return items[steps:] + items[:steps]
