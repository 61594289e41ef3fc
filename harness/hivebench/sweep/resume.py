"""Chooses a run's folder, and refuses to mix results that cannot be compared."""

import importlib.metadata
import itertools
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any

from hivebench.engines import session_settings
from hivebench.errors import InputError
from hivebench.experiment.model import Experiment
from hivebench.experiment.pig import PigScript
from hivebench.experiment.plan import Trial, plan
from hivebench.experiment.script import Script
from hivebench.experiment.workload import script_of
from hivebench.paths import file_name
from hivebench.results.folder import RunFolder
from hivebench.results.records import Header, Loaded, Shape, Start
from hivebench.results.run import Run, differences

RESULTS = Path("results")


def open_folder(experiment: Experiment, shapes: dict[str, Shape], out: Path | None) -> RunFolder:
    folder = RunFolder(out) if out else _unfinished(experiment, shapes) or new_folder(experiment.name)
    run = folder.read() if folder.exists() else None
    if run and (run.executions or run.tried or run.tuned):
        _refuse(folder, _conflicts(run, experiment, shapes))
    elif run:
        # Nothing was measured, so a corrected experiment can start afresh.
        folder.record.unlink()
        run = None
    else:
        refuse_other_files(folder, but=lambda path: path == folder.record)
    try:
        folder.drop_torn_line()
        if run is None or run.experiment != experiment:
            folder.append(Header(hivebench=importlib.metadata.version("hivebench"), experiment=experiment))
    except OSError as error:
        raise InputError(f"Cannot write to {folder.path}: {error.strerror}") from None
    return folder


def refuse_other_files(folder: RunFolder, but: Callable[[Path], bool]) -> None:
    if folder.path.is_dir() and not all(map(but, folder.path.iterdir())):
        raise InputError(f"{folder.path} holds other files, which a report could overwrite. Choose another --out.")


def pending(run: Run) -> list[Trial]:
    done = {(execution.cell, execution.round) for execution in run.executions}
    return [trial for trial in plan(run.experiment, session_settings) if (trial.cell, trial.round) not in done]


def require_same_platform(folder: RunFolder, start: Start) -> None:
    """Known only once the cluster is up."""
    platform: Any = {"machine": {"processor", "cores"}, "versions": True}
    # Clusters of our own share a machine and a runtime. Each attached one has its own.
    alike = [each for each in folder.read().starts if each.shape.attach == start.shape.attach]
    for earlier in alike[:1]:
        _refuse(folder, _changes(earlier.model_dump(include=platform), start.model_dump(include=platform)))


def require_same_data(folder: RunFolder, run: Run, loaded: Loaded) -> None:
    if earlier := run.datasets.get((loaded.cluster, loaded.name)):
        # An attached cluster places the blocks anew each time.
        placement: Any = (
            {"tables": {"__all__": {"blocks_on", "bytes_on"}}} if run.shapes[loaded.cluster].attach else None
        )
        before, after = ({loaded.name: each.model_dump(exclude=placement)["tables"]} for each in (earlier, loaded))
        _refuse(folder, _changes(before, after)[:5])


def _refuse(folder: RunFolder, conflicts: list[str]) -> None:
    if conflicts:
        heading = f"{folder.path} holds results that this run cannot add to. Choose another --out."
        raise InputError("\n  ".join([heading, *conflicts]))


def _changes(before: dict[str, Any], after: dict[str, Any]) -> list[str]:
    return [f"{key} was {old} and is now {new}" for key, (old, new) in differences(before, after).items()]


def _conflicts(run: Run, experiment: Experiment, shapes: dict[str, Shape]) -> list[str]:
    """More rounds, queries, engines or combinations extend a run. Any other change makes a different experiment."""
    aside = {"rounds", "queries", "engines", "only", "timeout", "allow_writes", "tune", "cluster", "clusters"}
    before, after = run.experiment.model_dump(exclude=aside), experiment.model_dump(exclude=aside)
    before["clusters"], after["clusters"] = list(run.experiment.clusters), list(shapes)
    for name in run.shapes.keys() & shapes.keys():
        key = "cluster" if len(shapes) == 1 else f"clusters.{name}"
        before[key], after[key] = run.shapes[name].model_dump(), shapes[name].model_dump()
    conflicts = _changes(before, after)
    if experiment.rounds < run.experiment.rounds:
        conflicts.append(f"rounds was {run.experiment.rounds} and is now {experiment.rounds}")
    for factor in ("queries", "engines"):
        if dropped := [level for level in getattr(run.experiment, factor) if level not in getattr(experiment, factor)]:
            conflicts.append(f"{factor} no longer has {', '.join(dropped)}")
    if not conflicts and (lost := {each.cell for each in run.executions} - set(experiment.cells())):
        conflicts.append(f"only no longer keeps {', '.join(min(lost)[:5])}")
    if not conflicts:
        edited = {
            cell.query
            for cell, ran in run.plans.items()
            if cell.query in experiment.queries and not _is_same(script_of(experiment, cell), ran.sql)
        }
        conflicts += [f"the SQL of {query} has changed" for query in sorted(edited)]
    if not conflicts and {batch.id for batch in run.batches} - {each.id for each in plan(experiment, session_settings)}:
        conflicts.append("the queries of a batch have changed, and a batch is timed as a whole")
    return conflicts


def _is_same(script: Script, ran: str) -> bool:
    return script.sql == (ran if isinstance(script, PigScript) else Script(ran).sql)


def _unfinished(experiment: Experiment, shapes: dict[str, Shape]) -> RunFolder | None:
    for path in sorted(RESULTS.glob(f"{file_name(experiment.name)}-*"), reverse=True):
        try:
            run = RunFolder(path).read()
        except InputError:
            continue
        if run.experiment == experiment and not run.finished and not _conflicts(run, experiment, shapes):
            return RunFolder(path)
    return None


def new_folder(title: str) -> RunFolder:
    name = f"{file_name(title)}-{datetime.now():%Y%m%d-%H%M%S}"
    paths = (RESULTS / (f"{name}-{number}" if number > 1 else name) for number in itertools.count(1))
    return RunFolder(next(path for path in paths if not path.exists()))
