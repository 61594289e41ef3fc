"""An experiment's trials, in the order in which they run."""

import itertools
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar

from hivebench.engines import ENGINES
from hivebench.engines.engine import Engine
from hivebench.errors import InputError
from hivebench.experiment.workload import engine_of, script_of
from hivebench.paths import digest
from hivebench.results.costs import by_engine
from hivebench.results.experiment import Cell, Experiment, Manner, Settings
from hivebench.results.records import Scope, Turn
from hivebench.sql.secrets import secrets_in_setting

Item = TypeVar("Item")
# The first rounds have a session each, as sessions are what an interval counts. Later ones share theirs.
_SINGLE_ROUNDS, _ROUNDS_PER_SESSION = 6, 4
_FOLLOWERS = 2


class SessionKey(NamedTuple):
    """Neighbouring trials with equal keys share a warm session."""

    cluster: str
    number: int
    engine: str
    settings: tuple[tuple[str, str], ...]
    # Otherwise each stream of a trial starts its own.
    is_warm: bool = True


class Planned(NamedTuple):
    id: str
    cell: Cell
    stream: int
    # The one that runs its script, which is the cell's unless the script is in another language.
    engine: Engine


class Probe(NamedTuple):
    """What a search asks for in one execution, beyond its cell."""

    scope: Scope
    settings: Settings
    timeout: float
    needs_plan: bool
    # A first time above this is not worth a second, warmer one.
    hopeless_seconds: float


@dataclass(frozen=True)
class Trial:
    """The executions that are timed together, which differ in their query and stream alone. Normally there is one."""

    id: str
    session: SessionKey
    manner: Manner
    executions: tuple[Planned, ...]
    round: int
    probe: Probe | None = field(default=None, compare=False)
    # The cells of each trial that it is compared with in its session, and its own. They are warmed up together.
    rivals: tuple[tuple[Cell, ...], ...] = field(default=(), compare=False)
    # The first trial of each of the next queries in its session. If it opens the session, they are warmed up with it.
    followers: tuple["Trial", ...] = field(default=(), compare=False)

    @property
    def cell(self) -> Cell:
        return self.executions[0].cell

    @property
    def cells(self) -> tuple[Cell, ...]:
        return tuple(each.cell for each in self.executions)


def plan(experiment: Experiment) -> list[Trial]:
    rounds = list(range(1, experiment.rounds + 1))
    shared = range(_SINGLE_ROUNDS, len(rounds), _ROUNDS_PER_SESSION)
    sessions = [[number] for number in rounds[:_SINGLE_ROUNDS]] + [
        rounds[at : at + _ROUNDS_PER_SESSION] for at in shared
    ]
    trials = []
    for number, own in enumerate(sessions, 1):
        turns = [Turn.model_construct(cells=each, rounds=own) for each in by_engine(experiment.cells).values()]
        trials += plan_session(experiment, number, turns)
    return trials


def plan_session(experiment: Experiment, number: int, turns: list[Turn], repeats_streams: bool = True) -> list[Trial]:
    """Clusters take turns, so that none is confused with the hour at which it ran. Every second session takes them
    backwards, which saves a start and evens out drift."""
    return [
        trial
        for cluster in list(experiment.clusters)[:: 1 if number % 2 else -1]
        for trial in _on_one_cluster(
            experiment, number, [turn for turn in turns if turn.cells[0].cluster == cluster], repeats_streams
        )
    ]


def _on_one_cluster(experiment: Experiment, number: int, turns: list[Turn], repeats_streams: bool) -> list[Trial]:
    """Engines take turns, in an order that rotates by session. A query's datasets and variants run
    side by side in a seeded order, so that drift hits them alike, unless they need their own sessions."""
    by_name, trials = {turn.cells[0].engine: turn for turn in turns}, []
    for turn in (by_name[engine] for engine in _rotated(experiment.engines, number - 1) if engine in by_name):
        sessions: dict[SessionKey, list[Trial]] = {}
        for trial in (each for round_number in turn.rounds for each in _round(experiment, turn, number, round_number)):
            if trial.session.is_warm or repeats_streams or trial.round == turn.rounds[0]:
                sessions.setdefault(trial.session, []).append(trial)
        trials += [trial for key in _rotated(sorted(sessions), number - 1) for trial in _with_rivals(sessions[key])]
    return trials


def _round(experiment: Experiment, turn: Turn, session_number: int, number: int) -> Iterator[Trial]:
    cluster, engine = turn.cells[0].cluster, turn.cells[0].engine
    cells = filter(set(turn.cells).__contains__, _interleaved(experiment, cluster, number, engine))
    for together in _batches(experiment, cells):
        manner = experiment.manner(together[0].variant)
        settings = _of_session(experiment, together, engine)
        session = SessionKey(cluster, session_number, engine, settings, manner not in ("streams", "concurrent"))
        planned = tuple(_planned(experiment, together, manner, number))
        name = planned[0].id if manner == "single" else digest([each.id for each in planned])
        yield Trial(name, session, manner, planned, number)


def _with_rivals(trials: list[Trial]) -> list[Trial]:
    def kind(trial: Trial) -> str | None:
        return trial.cell.query if trial.manner == "single" else None

    groups: dict[str | None, dict[tuple[Cell, ...], Trial]] = {}
    for trial in trials:
        groups.setdefault(kind(trial), {}).setdefault(trial.cells, trial)
    rivals = {key: tuple(group) for key, group in groups.items()}
    firsts = tuple(replace(group[rivals[key][0]], rivals=rivals[key]) for key, group in groups.items())
    followers = {key: firsts[place : place + _FOLLOWERS] for place, key in enumerate(groups, 1)}
    return [replace(trial, rivals=rivals[kind(trial)], followers=followers[kind(trial)]) for trial in trials]


def _interleaved(experiment: Experiment, cluster: str, number: int, engine: str) -> Iterator[Cell]:
    for query in experiment.queries:
        levels = itertools.product(experiment.datasets, experiment.variants, experiment.streams)
        cells = [Cell(cluster, dataset, engine, variant, query, streams) for dataset, variant, streams in levels]
        # What runs first meets colder code. If that were the same in every round, it would pass for a real difference.
        is_second = number % 2 == 0
        random.Random(digest(experiment.seed, number - is_second, engine, query)).shuffle(cells)
        yield from reversed(cells) if is_second else cells


def _batches(experiment: Experiment, cells: Iterator[Cell]) -> list[list[Cell]]:
    batches: dict[Cell, list[Cell]] = {}
    for cell in cells:
        is_single = experiment.manner(cell.variant) == "single"
        batches.setdefault(cell if is_single else cell._replace(query=""), []).append(cell)
    return list(batches.values())


def _of_session(experiment: Experiment, cells: Sequence[Cell], engine: str) -> tuple[tuple[str, str], ...]:
    first, *others = (
        ENGINES[engine].session_settings(script_of(experiment, cell).settings | experiment.settings(cell))
        for cell in cells
    )
    for cell, own in zip(cells[1:], others, strict=True):
        if differing := own.items() ^ first.items():
            raise InputError(
                f"{cells[0].query} and {cell.query} run as one batch, so they cannot differ in {min(differing)[0]}, "
                "which a session reads at its start: set it in the variant"
            )
    return tuple(sorted(first.items()))


def _planned(experiment: Experiment, cells: list[Cell], manner: Manner, number: int) -> Iterator[Planned]:
    for stream in range(1, cells[0].streams + 1):
        order = list(cells)
        if manner == "streams":
            random.Random(digest(experiment.seed, number, stream)).shuffle(order)
        for place, cell in enumerate(order, 1):
            connection = place if manner == "concurrent" else stream
            yield Planned(_id(experiment, cell, number, stream), cell, connection, engine_of(experiment, cell))


def _id(experiment: Experiment, cell: Cell, number: int, stream: int) -> str:
    resolved = (
        experiment.clusters[cell.cluster].model_dump(exclude_defaults=True),
        experiment.datasets[cell.dataset].model_dump(exclude_defaults=True),
        experiment.scale_of(cell.dataset),
        _without_secrets(experiment.variants[cell.variant].keys),
    )
    return digest(resolved, cell, number, stream)


def _without_secrets(section: dict[str, Any]) -> dict[str, Any]:
    """A weak password could be guessed from its hash."""
    kept = {key: value for key, value in section.items() if "." not in key or not any(secrets_in_setting(key, value))}
    return kept | {"when": list(map(_without_secrets, kept["when"]))} if "when" in kept else kept


def _rotated(items: list[Item], steps: int) -> list[Item]:
    steps %= len(items) or 1
    return items[steps:] + items[:steps]
