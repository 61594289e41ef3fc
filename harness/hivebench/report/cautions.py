"""Reasons to doubt a run's numbers."""

from collections.abc import Iterator
from statistics import fmean, stdev

from hivebench.report.effects import Effect, Timings
from hivebench.report.words import cell_names, counted
from hivebench.results.measures import measures
from hivebench.results.records import Cell


def cautions(timings: Timings, effects: list[Effect]) -> Iterator[str]:
    run = timings.run
    if not run.finished:
        yield f"The run is unfinished: {len(run.executions)} of {run.experiment.executions} executions are done."
    rounds = max(map(len, timings.times.values()), default=0)
    if rounds == 1:
        yield "With one round, noise is unknown: no difference is tested or has an interval. Run 3 or more."
    elif rounds == 2:
        yield "With two rounds, intervals are wide and one outlier moves a median. Run 3 or more."
    if noisy := [cell for cell, times in timings.times.items() if _noisy(list(times.values()))]:
        yield f"Times vary by over 10% in {len(noisy)} of {len(timings.times)} cells: {cell_names(noisy)}."
    if len(run.starts) > 1:
        yield f"The run was resumed {counted(len(run.starts) - 1, 'time')}, so its rounds do not all share a cluster."
    notes: dict[str, list[Cell]] = {}
    for execution in run.executions:
        for note in execution.notes:
            notes.setdefault(note, []).append(execution.cell)
    for note, cells in notes.items():
        yield f"In {counted(len(cells), 'execution')}, {note}: {cell_names(cells)}."
    if unlike := list(_confounded(timings, effects)):
        yield f"The plan or the number of map tasks changed along with the placement: {cell_names(unlike)}."


def _noisy(seconds: list[float]) -> bool:
    return len(seconds) > 1 and stdev(seconds) > 0.1 * fmean(seconds)


def _confounded(timings: Timings, effects: list[Effect]) -> Iterator[Cell]:
    def work(cell: Cell) -> tuple[str | None, float | None]:
        return timings.run.plans[cell].plan, measures(timings.typical(cell))["map_tasks"]

    scale_of = timings.run.experiment.scale_of
    for effect in effects:
        if effect.factor == "dataset" and scale_of(effect.new.dataset) == scale_of(effect.base.dataset):
            for query in effect.queries:
                if work(effect.new.cell(query)) != work(effect.base.cell(query)):
                    yield effect.new.cell(query)
