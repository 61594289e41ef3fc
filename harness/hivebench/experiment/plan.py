"""The order in which an experiment's executions run."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from hivebench.experiment.model import EngineName, Experiment, Settings
from hivebench.paths import digest

Item = TypeVar("Item")
# Given an engine and a variant's settings: those of them that the engine reads only when a session starts.
SessionSettings = Callable[[EngineName, Settings], Settings]


class SessionKey(NamedTuple):
    """Neighbouring trials with equal keys share a session. No session outlasts its round."""

    round: int
    engine: EngineName
    settings: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Trial:
    id: str
    session: SessionKey
    query: str
    dataset: str
    variant: str

    @property
    def round(self) -> int:
        return self.session.round

    @property
    def engine(self) -> EngineName:
        return self.session.engine


def plan(experiment: Experiment, session_settings: SessionSettings) -> list[Trial]:
    """Engines take turns, in an order that rotates by round. A query's datasets and variants run
    side by side in a seeded order, so that drift hits them alike, unless they need sessions of their own."""
    trials: list[Trial] = []
    for number in range(1, experiment.rounds + 1):
        for engine in _rotated(experiment.engines, number - 1):
            sessions: dict[SessionKey, list[str]] = {}
            for variant, settings in experiment.variants.items():
                key = SessionKey(number, engine, tuple(sorted(session_settings(engine, settings).items())))
                sessions.setdefault(key, []).append(variant)
            for session, variants in _rotated(list(sessions.items()), number - 1):
                trials += _interleaved(experiment, session, variants)
    return trials


def _interleaved(experiment: Experiment, session: SessionKey, variants: list[str]) -> Iterator[Trial]:
    number, engine, _ = session
    for query in experiment.queries:
        cells = [(dataset, variant) for dataset in experiment.datasets for variant in variants]
        random.Random(digest(experiment.seed, number, engine, query)).shuffle(cells)
        for dataset, variant in cells:
            resolved = (
                experiment.cluster.model_dump(exclude_defaults=True),
                experiment.datasets[dataset].model_dump(exclude_defaults=True),
                experiment.scale_of(dataset),
                experiment.variants[variant],
            )
            yield Trial(digest(resolved, engine, query, dataset, variant, number), session, query, dataset, variant)


def _rotated(items: list[Item], steps: int) -> list[Item]:
    steps %= len(items)
    return items[steps:] + items[:steps]
