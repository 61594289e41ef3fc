"""Refuses scripts that would change what is not theirs, before anything runs."""

from collections.abc import Collection, Iterator

from hivebench.experiment.changes import Change, plain_name
from hivebench.experiment.model import Experiment
from hivebench.experiment.workload import Workload, script_for, warmup_for


def refusals(experiment: Experiment) -> Iterator[str]:
    workload = Workload.named(experiment.workload)
    for name, query in dict.fromkeys((cell.dataset, cell.query) for cell in experiment.cells()):
        workload.expected(query)
        database = experiment.datasets[name].database
        for script in filter(None, [script_for(experiment, query, name), warmup_for(experiment, name)]):
            for line, change in script.changes:
                if reason := _refusal(change, database, workload.tables, experiment.allow_writes):
                    yield f"{script.where}:{line}: {reason}"


def _refusal(change: Change, database: str | None, tables: Collection[str], allowed: bool | list[str]) -> str | None:
    """`database` is None for loaded tables, whose database is hivebench's own."""
    if change.is_in_current_database and not database:
        if change.name in tables:
            return f"this would change the loaded table {change.name} for later executions: write to a new table"
        return None
    if allowed is True or any(_covers(each, change, database) for each in allowed or []):
        return None
    if change.kind == "OTHER":
        return f"{change.name} could change what hivebench did not create: remove it, or set `allow_writes: true`"
    if change.is_in_current_database:
        return (
            f"this would change {change.name} in your database {database}: "
            f"use CREATE TEMPORARY TABLE, or list {change.name} under `allow_writes`"
        )
    return f"this would change {change.name}, which is not hivebench's own: list it under `allow_writes` if it may"


def _covers(allowed: str, change: Change, database: str | None) -> bool:
    if change.kind == "PATH":
        return f"{change.name}/".startswith(f"{allowed.rstrip('/')}/") and ".." not in change.name.split("/")
    return change.kind != "OTHER" and plain_name(allowed) in (change.name, f"{database}.{change.name}")
