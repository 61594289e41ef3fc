"""What is left of a sweep, and the line that is printed for each execution."""

import logging
import time

from hivebench.experiment.model import Experiment
from hivebench.experiment.plan import Trial
from hivebench.results.records import Batch, Execution
from hivebench.sweep.estimate import Forecast, duration

log = logging.getLogger(__name__)


class Progress:
    def __init__(self, experiment: Experiment, trials: list[Trial]) -> None:
        self._names_variants, self._total = len(experiment.variants) > 1, experiment.executions
        self._forecast = Forecast(experiment, trials)
        self._since = time.perf_counter()

    def left_on(self, cluster: str) -> list[Trial]:
        return [trial for trial in self._forecast.left if trial.cell.cluster == cluster]

    @property
    def is_done(self) -> bool:
        return not self._forecast.left

    def resume(self) -> None:
        """Starting and loading say nothing of how long the next query will take."""
        self._since = time.perf_counter()

    def finish(self, trial: Trial, record: Execution | Batch) -> None:
        self._forecast.finish(trial, time.perf_counter() - self._since)
        self.resume()
        cell, what, executions = (
            trial.cell,
            trial.cell.query,
            [record] if isinstance(record, Execution) else record.executions,
        )
        if isinstance(record, Batch):
            what = f"batch of {len(executions) // cell.streams}" + f" × {cell.streams}" * (trial.manner == "streams")
        log.info(
            "[%*d/%d] round %d  %-28s %6.1f s  %-7s %s",
            len(str(self._total)),
            self._total - sum(len(each.executions) for each in self._forecast.left),
            self._total,
            trial.round,
            " ".join([cell.engine, what, cell.dataset, *[cell.variant] * self._names_variants]),
            record.seconds,
            next((each.status for each in executions if each.status != "ok"), "ok"),
            "" if self.is_done else f"{duration(self._forecast.seconds_left())} left",
        )
        for error in dict.fromkeys(each.error for each in executions if each.error):
            log.warning("%s", error)
