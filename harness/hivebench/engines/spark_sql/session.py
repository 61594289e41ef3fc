"""A session of Spark SQL. On our cluster each has a Thrift server of its own, as each of Tez has a master."""

import contextlib
import difflib
import re
import threading
from collections.abc import Callable, Iterator

from hivebench.clients.hiveserver2 import Hive, Refused, Reply
from hivebench.cluster.abilities import NodeAccess
from hivebench.cluster.services import Service
from hivebench.engines.hive import HiveSession
from hivebench.engines.leftovers import Leftovers
from hivebench.engines.properties import as_properties
from hivebench.engines.session import Session
from hivebench.engines.spark_sql.web_ui import SparkSqlWebUi, log_line
from hivebench.engines.target import Target
from hivebench.errors import ClusterError, InputError
from hivebench.results.experiment import Settings
from hivebench.sql.changes import quoted_name
from hivebench.sql.script import HiveScript, Step

# Of the first server. cluster/common/spark-sql has them too.
_THRIFT_PORT, _UI_PORT = 10100, 10200
# Its master may have to wait in YARN's queue until another stream has ended.
_START_SECONDS = 3600
_UNSET = "<undefined>"
_SHOWN = r"spark\.(master|executor\.(memory|cores|instances)|driver\.memory|dynamicAllocation|speculation|sql\.ansi)"

_numbers: set[int] = set()
_choosing = threading.Lock()


class SparkSqlSession(HiveSession):
    _server: Service | None = None

    def _connect(self, settings: Settings) -> Hive:
        self._reconnect: Callable[[], Hive] = self.cluster.connect
        if self.cluster.nodes:
            self._start_server(self.cluster.nodes, settings)
        hive = self._new_connection()
        self._application = _value(hive, "spark.app.id")
        self.note_applications(self._application)
        if isinstance(self.histories, SparkSqlWebUi):
            self.histories.find(self._application, _UI_PORT + self._number if self._server else None)
        for key, value in settings.items():
            if (found := _value(hive, key)) != value.strip():
                hive.close()
                raise Refused(f"its server was started with {key}={found}, and only a new one could have {value}")
        return hive

    def _start_server(self, nodes: NodeAccess, settings: Settings) -> None:
        with _choosing:
            self._number = number = min(set(range(len(_numbers) + 1)) - _numbers)
            _numbers.add(number)
        self._reconnect = lambda: nodes.connect_to("hiveserver2", _THRIFT_PORT + number)
        self._server = nodes.start_service("hiveserver2", ["spark-sql", str(number)], as_properties(settings))
        try:
            self._server.await_reply(lambda: self._reconnect().close() or True, _START_SECONDS)  # type: ignore[func-returns-value]
        except BaseException as error:
            self._stop_server()
            raise self.failure(f"could not start: {error}") if isinstance(error, ClusterError) else error from None

    def _new_connection(self) -> Hive:
        hive = self._reconnect()
        hive.keeps_logs = False
        return hive

    def begin(self, script: HiveScript, target: Target) -> Callable[[], None]:
        self._is_loaded = target.folder is not None
        return super().begin(script, target)

    def execute(self, step: Step, settings: Settings, timeout: float) -> Reply:
        if self._obstacle:
            return Reply(outcome="failed", error=self._obstacle)
        watch = self._server.require_running if self._server else None
        with self._having(settings):
            reply = self._hive.execute(self._as_sent(step), {}, timeout, watch)
        # It plans a statement in the background, after it has taken it.
        reply.compile_seconds, reply.log = None, log_line(self._application, reply.operation)
        if reply.outcome == "failed":
            reply.error = _cause(reply.error or "")
        return reply

    def explain(self, step: Step, settings: Settings) -> Reply | None:
        with self._having(settings):
            reply = super().explain(step, {})
        if reply and reply.result:
            # Without the numbers that it gives to columns and parts, which count up through a session.
            plan = re.sub(r"#\d+L?|, \[(plan_)?id=#?\d+\]|`spark_catalog`\.`\w+`\.", "", reply.rows[0][0])
            reply.result = reply.result.of(reply.result.columns, ["STRING"], [[line] for line in plan.splitlines()])
        return reply

    def known_fault(self) -> str | None:
        """A loaded table is never transactional."""
        if self._is_loaded and not self._script.footprint.changes:
            return None
        plans = "".join(str(reply.rows) for step in self._script.steps if (reply := self.explain(step, {})))
        for table in dict.fromkeys(re.findall(r"(?:Scan hive|FileScan \w+) (?:spark_catalog\.)?(\w+\.\w+)", plans)):
            properties = dict(self._hive.execute(f"SHOW TBLPROPERTIES {quoted_name(table)}").rows)
            if str(properties.get("transactional")).lower() == "true":
                return f"{table} is a transactional table, whose rows Spark SQL does not see, and it gives no error."
        return None

    def effective_settings(self) -> Settings:
        found = dict(self._hive.rows("SET")) | {"spark.sql.ansi.enabled": _value(self._hive, "spark.sql.ansi.enabled")}
        return {key: value for key, value in sorted(found.items()) if re.match(_SHOWN, key) or key in self.settings}

    def close(self, is_interrupted: bool = False) -> None:
        with contextlib.suppress(ClusterError):
            self._hive.abandon() if is_interrupted else self._hive.close()
        self._stop_server()
        Session.close(self, is_interrupted)

    def _stop_server(self) -> None:
        server, self._server = self._server, None
        if server:
            server.stop()
            _numbers.discard(self._number)

    def _remove_temporaries(self, leftovers: Leftovers) -> None:
        """They go with their connection. The server's executors stay warm."""
        if self._script.footprint.temporary:
            self._hive.close()
            self._hive = self._new_connection()

    @contextlib.contextmanager
    def _having(self, settings: Settings) -> Iterator[None]:
        """Spark ignores the settings that come with a statement. So each is set, read back, and put back after."""
        before = {key: _value(self._hive, key) for key in settings}
        for key, value in settings.items():
            if key.startswith("spark.sql.") and before[key] == _UNSET:
                self._require_known(key)
            if (error := self._hive.execute(f"SET {key}={value}").error) or _value(self._hive, key) == _UNSET:
                raise InputError(f"Spark SQL refuses {key}={value}: {_cause(error or 'it was not kept')}")
        # Whatever is raised in here ends the session, and its settings with it.
        yield
        for key, value in before.items():
            self._hive.rows(f"RESET `{key}`" if value == _UNSET else f"SET {key}={value}")

    def _require_known(self, key: str) -> None:
        """It takes any name. One that is very like a known one is taken for a slip."""
        known = [name for name, *_ in self._hive.rows("SET -v")]
        if key not in known and (nearest := difflib.get_close_matches(key, known, n=1, cutoff=0.9)):
            raise InputError(f"Spark SQL has no setting {key}; did you mean {nearest[0]}?")


def _value(hive: Hive, key: str) -> str:
    return next((str(value) for _, value in hive.execute(f"SET {key}").rows), _UNSET)


def _cause(error: str) -> str:
    lines = [line for line in error.partition("\nCaused by: ")[0].splitlines() if line.strip()]
    return re.sub(r"^[\w.]+: Error running query: ", "", "\n".join(line[:600] for line in lines[:6]))
