"""Checks what was measured, keeps its files, and makes its records."""

import itertools
from datetime import datetime

from hivebench.cluster.hive import Statement
from hivebench.data.checker import Answer, Verdict
from hivebench.engines import ENGINES
from hivebench.engines.measurement import Measurement
from hivebench.experiment.model import Cell
from hivebench.experiment.plan import Planned
from hivebench.experiment.workload import script_of
from hivebench.results.records import Checked, Execution, Explained, Timed
from hivebench.sweep.bench import Bench


class Recorder:
    """The caller appends an execution, last, so that a recorded one has all its files."""

    def __init__(self, bench: Bench) -> None:
        self._bench, self._folder = bench, bench.folder
        self._explained = set(bench.earlier.plans)

    def needs_plan(self, cell: Cell) -> bool:
        return cell not in self._explained

    def execution(self, planned: Planned, number: int, measured: Measurement, answer: int = 0) -> Execution:
        """Of a script with several answers, the first has the time and the jobs."""
        self.explained(planned.cell, measured)
        execution = self.checked(planned, number, measured, answer)
        for name, content in {"operation.log": measured.log.encode(), **measured.history}.items() if not answer else []:
            self._folder.keep_history(planned.id, name, content)
        rows = _rows(measured, answer)
        if rows and len(rows.rows) == rows.row_count:
            whole, baseline = Answer.of(rows), planned.cell.variant == next(iter(self._bench.experiment.variants))
            self._folder.keep_answer(execution, baseline, whole.columns, whole.rows)
        return execution

    def checked(self, planned: Planned, number: int, measured: Measurement, answer: int = 0) -> Execution:
        outcome, rows = measured.last.outcome, _rows(measured, answer)
        if outcome == "done":
            verdict = self._bench.checking.check(planned, rows)
        else:
            verdict = Verdict(outcome, measured.last.error, Checked())
        execution = self.unmeasured(planned, number, measured.ran[0][1].started_at, verdict)
        execution.rows = rows.row_count if rows else None
        if answer:
            return execution.model_copy(update={"jobs": []})
        timed = [
            Timed(line=step.line, opening=" ".join(step.sql.split())[:80], seconds=each.seconds, hdfs_bytes_read=read)
            for (step, each), read in zip(
                measured.ran, itertools.chain(measured.use.bytes_served, itertools.repeat(None)), strict=False
            )
        ]
        figures = {
            "notes": measured.notes,
            "seconds": sum(each.seconds for each in timed),
            "compile_seconds": measured.total("compile_seconds"),
            "fetch_seconds": measured.total("fetch_seconds"),
            "settle_seconds": measured.settle_seconds,
            "nodes": measured.use.nodes,
            "host_cpu_seconds": measured.use.host_cpu_seconds,
            "jobs": measured.jobs,
            "totals": measured.totals,
            "statements": timed if len(timed) > 1 else [],
        }
        return execution.model_copy(update=figures)

    def unmeasured(self, planned: Planned, number: int, started_at: datetime, verdict: Verdict) -> Execution:
        return Execution(
            **planned.cell._asdict(),
            **verdict._asdict(),
            id=planned.id,
            round=number,
            stream=planned.stream,
            started_at=started_at,
            seconds=0,
            settle_seconds=0,
            polling_seconds=ENGINES[planned.cell.engine].polling_seconds[self._bench.cluster.shape.profile],
        )

    def explained(self, cell: Cell, measured: Measurement | None = None) -> None:
        if not self.needs_plan(cell):
            return
        self._explained.add(cell)
        bench = self._bench
        script = script_of(bench.experiment, cell)
        self._folder.append(
            Explained(
                **cell._asdict(),
                sql=script.sql,
                ignored=script.ignored,
                settings=measured.settings if measured else {},
                changed=bench.changed(cell.engine, script.settings | bench.experiment.settings(cell)),
                plan="\n\n".join(measured.plans if measured else []) or None,
                matching_rows=bench.checking.matching_rows(cell),
                seconds=measured.explain_seconds if measured else 0,
            )
        )


def _rows(measured: Measurement, answer: int) -> Statement | None:
    return measured.answers[answer] if measured.answers and measured.last.outcome == "done" else None
