"""Times a script in a session of any engine."""

import itertools
import logging
import re
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, replace
from typing import NamedTuple

from hivebench.clients.hiveserver2 import Reply, applications_in
from hivebench.engines.measurement import Measurement
from hivebench.engines.session import Session
from hivebench.engines.target import Target
from hivebench.results.experiment import Settings
from hivebench.results.records import Warmup, now
from hivebench.sql.outputs import Output
from hivebench.sql.script import HiveScript, Script, Step

log = logging.getLogger(__name__)

# Reads no table, and yet needs a job with a shuffle.
ANY_JOB = HiveScript("SELECT n, count(*) FROM (SELECT explode(array(1, 2, 2)) AS n) numbers GROUP BY n")
_HISTORY_SECONDS = 15
_A_DAY = 86_400


class Work(NamedTuple):
    script: Script
    target: Target
    # The variant's. They win over the script's own, or the comparison would be void.
    settings: Settings = {}
    timeout: float = _A_DAY
    needs_plan: bool = False
    # The tables and folders to read back afterwards, and the most rows to fetch of each.
    to_read: dict[Output, int] = {}

    def as_part(self, number: int, script: Script) -> "Work":
        """Of a merged batch. The first is the scan, each of whose tasks leaves a small file for the others to read."""
        splits = self.target.splits and replace(self.target.splits, pools_small_files=number > 0)
        return self._replace(script=script, target=replace(self.target, splits=splits), to_read={})


def measure(session: Session, work: Work) -> Measurement:
    return add_history(session, time_script(session, work))


def time_script(session: Session, work: Work, clean_ups: list[Callable[[], None]] | None = None) -> Measurement:
    """What the script makes is removed at once, unless the caller collects the `clean_ups` to run them later."""
    clean_up = session.begin(work.script, work.target)
    replies, failure = _set_up(session, work)
    known = set(session.applications)
    measured = Measurement(_settle(session), settings_for(session, work, {}), ran=failure)
    for step in [] if failure else work.script.steps[len(replies) :]:
        # Only now, as the statement may need the tables that those before it made.
        if work.needs_plan:
            _explain(session, work, step, measured)
        with measured.use.counting(session.cluster.meter if session.is_alone else None):
            left = work.timeout - (measured.total("seconds") or 0)
            reply = session.execute(step, settings_for(session, work, step.settings), left)
        measured.ran.append((step, reply))
        if reply.outcome != "done":
            cause = reply.error if reply.outcome == "failed" else f"Cancelled after {work.timeout:g} seconds"
            reply.error = f"Line {step.line}: {cause}" if len(work.script.steps) > 1 else cause
            break
    if measured.last.outcome == "done":
        results = session.results([*replies, *(reply for _, reply in measured.ran)])
        measured.produced = {str(number): each for number, each in enumerate(results, 1)}
        for output, most_rows in work.to_read.items():
            settings = work.script.steps[output.step].settings | work.settings
            measured.produced[output.name] = session.read_back(
                output, most_rows, settings_for(session, work, settings), work.timeout
            )
        measured.known_fault = session.known_fault()
    if clean_ups is None:
        clean_up()
    else:
        clean_ups.append(clean_up)
    session.note_applications(measured.log)
    measured.notes += _doubts(session, measured, known)
    return measured


def add_history(session: Session, measured: Measurement, needs_job: bool = True) -> Measurement:
    _scrape(session, measured)
    last, source = measured.last, session.histories
    if last.outcome == "done" and measured.jobs == [] and needs_job:
        measured.notes.append("no job was launched, so the time is not the engine's")
    if source and last.outcome == "failed":
        last.error = "\n".join([last.error or "", *source.causes(last, measured.history)])
    if source:
        sent = {key: value for step, _ in measured.ran for key, value in step.settings.items()} | measured.settings
        measured.notes += source.confirm(measured.jobs or [], sent)
    return measured


def add_plans(session: Session, work: Work, measured: Measurement) -> None:
    """After the fact, so a statement that needs the script's own tables has no plan."""
    clean_up = session.begin(work.script, work.target)
    for step in work.script.steps[len(_set_up(session, work)[0]) :]:
        _explain(session, work, step, measured)
    clean_up()


def run_untimed(session: Session, work: Work) -> Reply:
    """Runs what must succeed, and returns its last statement's reply."""
    measured = time_script(session, work)
    if measured.last.error:
        raise session.failure(f"could not run a job:\n{add_history(session, measured).last.error}")
    return measured.last


def warm_up(session: Session, works: Sequence[Work]) -> Warmup:
    """Proves that the engine runs jobs, and gets its long-lived JVMs past their slow start."""
    at, start, held = now(), time.perf_counter(), {}
    for work in works:
        run_untimed(session, work)
    _settle(session)
    if session.control:
        session.applications = session.cluster.applications()
        held = asdict(session.cluster.yarn.allocation())
    seconds = time.perf_counter() - start
    return Warmup(
        at=at, engine=session.engine.listed_as, seconds=seconds, settings=session.effective_settings(), **held
    )


def settings_for(session: Session, work: Work, of_script: Settings) -> Settings:
    """The settings that travel with a statement. They are gone after it, so nothing leaks into the next."""
    engine, target, chosen = session.engine, work.target, of_script | work.settings
    splits = engine.split_settings(target.splits) if target.splits else {}
    per_statement = {key: value for key, value in chosen.items() if not engine.is_of_session(key)}
    return splits | target.settings | per_statement


def _set_up(session: Session, work: Work) -> tuple[list[Reply], list[tuple[Step, Reply]]]:
    """Runs the untimed steps, without the variant's settings. Gives their replies, and the step that failed if any."""
    replies = []
    for step in itertools.takewhile(lambda each: each.is_setup, work.script.steps):
        reply = session.execute(step, settings_for(session, work._replace(settings={}), step.settings), work.timeout)
        replies.append(reply)
        session.note_applications(reply.log)
        if reply.outcome != "done":
            reply.error = f"setup.sql: {reply.error}"
            return replies, [(step, reply)]
    return replies, []


def _explain(session: Session, work: Work, step: Step, measured: Measurement) -> None:
    if reply := session.explain(step, settings_for(session, work, step.settings)):
        # Without the names of the query, the database and scratch folders, so that two plans can be compared.
        lines = [line.rstrip() for (line,) in reply.rows if not re.match(r"\s*Dag(Id|Name):", line)]
        if plan := re.sub(r"\w+://\S+", "...", "\n".join(lines)).strip():
            databases = rf"({re.escape(work.target.scratch)}\w*|{work.target.database})\."
            measured.plans.append(re.sub(databases, "", plan))
        measured.explain_seconds += reply.seconds


def _settle(session: Session) -> float:
    """Waits for the last job's application master, which would take a slot from the next."""
    start = time.perf_counter()
    if session.control and not session.engine.keeps_containers:
        session.control.await_idle()
    return time.perf_counter() - start


def _scrape(session: Session, measured: Measurement) -> None:
    engine, source, text = session.engine, session.histories, measured.log
    if not text.strip():
        return
    logs = (reply.log for _, reply in measured.ran if reply.outcome == "done")
    if any(":MAPRED] in parallel" in each and not engine.launched(each) for each in logs):
        measured.notes.append("its jobs are unknown, as the server does not log them with hive.exec.parallel")
        return
    if (launched := engine.launched(text)) == 0:
        measured.jobs = []
        return
    measured.totals = engine.totals(text) | ({"jobs": launched} if launched else {})
    measured.awaited = source.awaits(text) if source else []
    session.awaits_jobs |= bool(measured.awaited)
    if source and not measured.awaited:
        is_done = measured.last.outcome == "done"
        deadline = time.monotonic() + (0 if source.is_late else _HISTORY_SECONDS if is_done else 2)
        while (history := source.history(text)) is None and time.monotonic() < deadline:
            time.sleep(0.05)
        if history is not None:
            measured.history, measured.jobs = history, source.jobs(history)
            measured.totals = source.totals(measured.jobs)
            return
        measured.notes.append("the engine left no history")
        if source.refusal and is_done:
            # Asking again would cost every execution of this session the same wait.
            log.warning("%s's tasks cannot be had: %s", engine.title, source.refusal)
            session.histories = None


def _doubts(session: Session, measured: Measurement, known: set[str]) -> Iterator[str]:
    if measured.last.outcome == "done" and not measured.log.strip():
        yield "Hive gave no operation log, so it is unknown whether a job ran"
    if not session.is_warm or (session.engine.keeps_containers and applications_in(measured.log) - known):
        yield "the engine's session started or ended during this execution"
    if session.is_alone and not session.control and session.cluster.applications() - session.applications:
        yield "other applications were running on the cluster"
