"""The engines on a cluster whose history settings are not ours, read from what it serves."""

from hivebench.cluster.hadoop import Web
from hivebench.engines.attached import mapreduce, spark
from hivebench.engines.engine import History
from hivebench.errors import ClusterError
from hivebench.results.records import Job

# Tez writes its tasks down only when its session ends, so its figures are the sums in Hive's log.
_READERS = {"mr": mapreduce, "spark": spark}


class Served:
    def __init__(self, engine: str, web: Web) -> None:
        self._reader, self._web = _READERS[engine], web
        # Why the last history could not be had.
        self.refusal: str | None = None

    @classmethod
    def of(cls, engine: str, web: Web) -> "Served | None":
        return cls(engine, web) if engine in _READERS and web.has(_READERS[engine].NODE) else None

    def history(self, log: str) -> History | None:
        try:
            found: History | None = self._reader.history(self._web, log)
        except ClusterError as error:
            # A job is unknown to the server for a moment after it ends.
            self.refusal = str(error).splitlines()[0][:300]
            return None
        return found

    def jobs(self, history: History) -> list[Job]:
        return sorted(map(self._reader.job, history.values()), key=lambda job: job.start)
