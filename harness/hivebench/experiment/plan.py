"""The order in which an experiment's executions run."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from hivebench.experiment.model import Cell, EngineName, Experiment, Settings
from hivebench.paths import digest

Item = TypeVar("Item")
# Given an engine and a variant's settings: those of them that the engine reads only when a session starts.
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
    kept = set(experiment.cells())
    return [
        Trial(_id(experiment, cell, session.round), session, cell)
        for session, variants in _sessions(experiment, session_settings)
        for cell in _interleaved(experiment, session, variants)
        if cell in kept
    ]


def _sessions(experiment: Experiment, session_settings: SessionSettings) -> Iterator[tuple[SessionKey, list[str]]]:
    for cluster in experiment.clusters:
        for number in range(1, experiment.rounds + 1):
            for engine in _rotated(experiment.engines, number - 1):
                sessions: dict[SessionKey, list[str]] = {}
                for variant, settings in experiment.variants.items():
                    own = tuple(sorted(session_settings(engine, settings).items()))
                    sessions.setdefault(SessionKey(cluster, number, engine, own), []).append(variant)
                yield from _rotated(list(sessions.items()), number - 1)


def _interleaved(experiment: Experiment, session: SessionKey, variants: list[str]) -> Iterator[Cell]:
    cluster, number, engine, _ = session
    for query in experiment.queries:
        cells = [
            Cell(cluster, dataset, engine, variant, query) for dataset in experiment.datasets for variant in variants
        ]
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
    steps %= len(items)
    return items[steps:] + items[:steps]
