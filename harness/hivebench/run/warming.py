"""Runs a query, untimed, until its time has stopped falling. docs/method.md has the rule."""

import time
from collections.abc import Callable, Sequence

from hivebench.engines.timing import Work, time_script
from hivebench.experiment.merged_batches import merged
from hivebench.results.experiment import Cell
from hivebench.run.loaded_cluster import LoadedCluster
from hivebench.run.session_cache import Warmed
from hivebench.run.trials import Trial

# The cells of one trial.
Unit = tuple[Cell, ...]

# A pass that is not this much faster than the best before it shows no more warming.
_FALL = 0.05
_MOST_PASSES = 6
# The JIT is a small part of a query that takes this long. It is also the most that one is warmed for.
_LONG_SECONDS = 60


def warm(trial: Trial, loaded: LoadedCluster) -> Warmed:
    """The engine's own code warms more slowly than one query's. So a new session first warms its next queries too,
    which it would have to later."""
    sessions = loaded.sessions
    is_new = not sessions.steady
    warmed = sessions.warmed_ahead.pop(trial.cell, None) or _Warming(trial, loaded).run()
    if is_new and trial.cell in sessions.steady:
        for follower in trial.followers:
            ahead = _Warming(follower, loaded).run()
            sessions.warmed_ahead[follower.cell] = ahead
        if trial.cell not in sessions.steady:
            # A follower that failed has taken the session with it.
            return _Warming(trial, loaded).run()
    return warmed


def is_steady(passes: Sequence[float], patience: int) -> bool:
    return len(passes) > patience and min(passes[-patience:]) >= (1 - _FALL) * min(passes[:-patience])


class _Warming:
    """Of a trial and its rivals. They take turns, so that none is timed in a colder JVM than the others."""

    def __init__(self, trial: Trial, loaded: LoadedCluster) -> None:
        self._trial, self._loaded, self._sessions = trial, loaded, loaded.sessions
        self._engine, self._warmed = trial.executions[0].engine, Warmed()

    def run(self) -> Warmed:
        trial, cluster, asked = self._trial, self._loaded.cluster, self._loaded.experiment.warmups
        if not self._engine.keeps_containers or asked == 0 or trial.cell in self._sessions.steady:
            return self._warmed
        if not (units := list(filter(self._is_due, dict.fromkeys([trial.cells, *trial.rivals])))):
            return self._warmed
        start, first = time.perf_counter(), self._seconds(units[0])
        self._warmed.cold_seconds = first if units[0] == trial.cells else None
        if asked or self._loaded.warms_until_steady:
            with cluster.without_disk_limits():
                self._repeat(units, asked)
        self._sessions.warm(trial.session, self._engine)
        self._sessions.steady |= {cell for unit in units for cell in unit}
        self._warmed.seconds = time.perf_counter() - start
        return self._warmed

    def _repeat(self, units: list[Unit], asked: int | None) -> None:
        if asked:
            # The first has run once already.
            for unit in filter(self._is_due, (units * asked)[1:]):
                self._seconds(unit)
            return
        passes: list[float] = []
        while (due := list(filter(self._is_due, units))) and len(passes) < _MOST_PASSES:
            passes.append(sum(self._seconds(unit) or 0 for unit in due))
            # Several cells of a query warm each other.
            if is_steady(passes, patience=1 if len(due) > 1 else 2) or sum(passes) > _LONG_SECONDS * len(due):
                return

    def _is_due(self, unit: Unit) -> bool:
        is_repeatable = all(self._loaded.is_repeatable(cell) for cell in unit)
        return is_repeatable and unit[0] not in self._sessions.steady and unit[0] not in self._sessions.unwarmable

    def _seconds(self, unit: Unit) -> float | None:
        """None if it does not succeed."""
        session, seconds = self._sessions.warm(self._trial.session, self._engine), 0.0
        self._warmed.executions += 1
        for works in self._works(unit):
            clean_ups: list[Callable[[], None]] = []
            for work in works:
                measured = time_script(session, work, clean_ups)
                seconds += measured.total("seconds") or 0
                if measured.last.error:
                    break
            for clean_up in reversed(clean_ups):
                clean_up()
            if measured.last.error:
                self._sessions.drop_if_spoilt_by(measured)
                self._sessions.unwarmable |= set(unit)
                return None
        if seconds > _LONG_SECONDS * len(unit):
            self._sessions.unwarmable |= {cell for each in (unit, *self._trial.rivals) for cell in each}
        return seconds

    def _works(self, unit: Unit) -> list[list[Work]]:
        """In each list, a script needs what those before it have made."""
        works = {cell.query: self._loaded.work(cell) for cell in unit}
        if self._loaded.experiment.manner(unit[0].variant) != "merged":
            return [[work] for work in works.values()]
        merging = merged(self._loaded.experiment, unit)
        parts = [works[unit[0].query].as_part(number, part.script) for number, part in enumerate(merging.parts)]
        return list(filter(None, [parts, *([works[query]] for query in merging.alone)]))
