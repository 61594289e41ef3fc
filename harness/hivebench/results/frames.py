"""A run as pandas frames and CSV files."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from hivebench.results.jobs import NodeUse, Task
from hivebench.results.measures import batch_measures, measures
from hivebench.results.records import Execution, Timed
from hivebench.results.run import Run
from hivebench.results.verdicts import reason

_WHICH = ["id", "cluster", "dataset", "engine", "variant", "streams", "stream", "query", "round"]
_COMPARED = ["factor", "new", "base", "cluster", "dataset", "engine", "variant", "query", "ratio", "low", "high"]
_COMPARED += ["verdict", "streams", "measure", "sessions", "base_engine", "base_dataset"]
_COUNTS = r"bytes|records|^(rows|jobs|tasks|map_tasks)$"


@dataclass(frozen=True)
class Frames:
    runs: pd.DataFrame
    batches: pd.DataFrame
    statements: pd.DataFrame
    tasks: pd.DataFrame
    nodes: pd.DataFrame
    blocks: pd.DataFrame
    comparisons: pd.DataFrame


def frames(run: Run, comparisons: list[dict[str, Any]]) -> Frames:
    in_batch = {execution.id: batch.id for batch in run.batches for execution in batch.executions}
    right = {batch.id for batch in run.right_batches}
    batches = [
        {name: value for name, value in _which(batch.executions[0]).items() if name not in ("stream", "query")}
        | {"id": batch.id, "manner": batch.manner, "executions": len(batch.executions), "right": batch.id in right}
        | batch_measures(batch)
        for batch in run.batches
    ]
    runs = [
        _which(execution)
        | {"status": execution.status, "started_at": execution.started_at}
        | measures(execution)
        | {"notes": "; ".join(execution.notes) or None, "error": execution.error}
        | {"batch": in_batch.get(execution.id), "reference": execution.checked.reference, "void": execution.void}
        | {"reason": reason(execution), "session": execution.session or execution.round}
        | {"cold_seconds": execution.cold_seconds, "warmups": execution.warmups}
        for execution in sorted([*run.executions, *run.voided], key=lambda execution: execution.started_at)
    ]
    statements = [
        _which(execution) | statement.model_dump() for execution in run.executions for statement in execution.statements
    ]
    tasks = [
        _which(execution) | {"job": job.id, "task": task.id} | task.model_dump(exclude={"id"})
        for execution in run.executions
        for job in execution.jobs or []
        for task in job.tasks
    ]
    nodes = [
        _which(execution) | {"node": node} | use.model_dump()
        for execution in run.executions
        for node, use in execution.nodes.items()
    ]
    blocks = [
        (dataset.cluster, dataset.name, name, node, count, table.bytes_on[node])
        for dataset in run.datasets.values()
        for name, table in dataset.tables.items()
        for node, count in table.blocks_on.items()
    ]
    return Frames(
        _frame(runs, None if runs else [*_WHICH, "status", "started_at", "seconds"]),
        _frame(batches, None if batches else ["id", "seconds"]),
        _frame(statements, [*_WHICH, *Timed.model_fields]),
        _frame(tasks, [*_WHICH, "job", "task", *list(Task.model_fields)[1:]]),
        _frame(nodes, [*_WHICH, "node", *NodeUse.model_fields]),
        _frame(blocks, ["cluster", "dataset", "table", "node", "blocks", "bytes"]),
        comparison_frame(comparisons),
    )


def comparison_frame(rows: list[dict[str, Any]]) -> pd.DataFrame:
    return _frame(rows, _COMPARED).astype(dict.fromkeys(["ratio", "low", "high"], "float64"))


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    safe = frame.copy()
    for column in frame.select_dtypes(include=["object", "string"]):
        # Each distinct text once, as most are names that repeat.
        formulas = [each for each in frame[column].unique() if isinstance(each, str) and re.match(r"\s*[=+\-@]", each)]
        if formulas:
            safe[column] = frame[column].map({each: f"'{each}" for each in formulas}).fillna(frame[column])
    safe.to_csv(path, index=False, lineterminator="\n")


def _which(execution: Execution) -> dict[str, Any]:
    return {name: getattr(execution, name) for name in _WHICH}


def _frame(rows: list[Any], columns: list[str] | None) -> pd.DataFrame:
    frame = pd.DataFrame(rows, columns=columns)
    # Nullable types, so that one unknown does not turn a column of counts into floats.
    counts = dict.fromkeys(frame.filter(regex=_COUNTS), "Int64")
    return frame.astype(counts | dict.fromkeys(frame.filter(like="seconds"), "float64"))
