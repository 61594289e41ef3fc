"""A HiveServer2 connection that times statements."""

import contextlib
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, Literal

from pyhive import exc, hive
from TCLIService import TCLIService
from TCLIService.ttypes import (
    TCloseSessionReq,
    TExecuteStatementReq,
    TGetInfoReq,
    TGetInfoType,
    TOperationState,
    TStatusCode,
)
from thrift.protocol.TBinaryProtocol import TBinaryProtocol
from thrift.Thrift import TException

from hivebench.clients.fetching import BATCH_ROWS, fetch
from hivebench.clients.rows import Rows
from hivebench.clients.transport import CALL_SECONDS, Endpoint, open_transport
from hivebench.errors import ClusterError, HivebenchError

_BUSY = (TOperationState.INITIALIZED_STATE, TOperationState.PENDING_STATE, TOperationState.RUNNING_STATE)
_WATCH_SECONDS = 10
# Closing a session whose application master died with its node takes the server over ten minutes.
_ABANDON_SECONDS = 10
APACHE_HIVE = "Apache Hive"


@dataclass
class Reply:
    """What came of one statement."""

    started_at: datetime = field(default_factory=lambda: datetime.now(UTC))
    seconds: float = 0
    compile_seconds: float | None = None
    fetch_seconds: float | None = None
    outcome: Literal["done", "failed", "timeout"] = "done"
    error: str | None = None
    result: Rows | None = None
    log: str = ""
    # The name by which the server knows the statement.
    operation: str = ""

    @property
    def rows(self) -> list[tuple[Any, ...]]:
        return self.result.as_tuples() if self.result else []


class Refused(ClusterError):
    """Hive did not carry out a statement that has to succeed."""


class _Cursor(hive.Cursor):
    def result(self, transport: Any, status: Any) -> Rows | None:
        """A server that compiles in the background knows only in the end whether there are rows."""
        handle = self._operationHandle
        handle.hasResultSet = handle.hasResultSet or bool(status.hasResultSet)
        return fetch(self._connection.client, transport, handle) if handle.hasResultSet else None

    @property
    def operation(self) -> str:
        return self._operationHandle.operationId.guid.hex()  # type: ignore[no-any-return]

    def submit(self, sql: str, settings: dict[str, str]) -> str | None:
        """PyHive's `execute`, with settings that hold for this statement alone. Returns the error, if any."""
        self._reset_state()
        self._state = self._STATE_RUNNING
        request = TExecuteStatementReq(self._connection.sessionHandle, sql, settings, runAsync=True)
        reply = self._connection.client.ExecuteStatement(request)
        self._operationHandle = reply.operationHandle
        return str(reply.status.errorMessage) if reply.status.statusCode == TStatusCode.ERROR_STATUS else None


class Hive:
    keeps_logs = True

    def __init__(self, endpoint: Endpoint, settings: dict[str, str]) -> None:
        self._endpoint = endpoint
        with _connection_errors():
            self._transport = open_transport(endpoint)
            self._connection = hive.Connection(
                thrift_transport=self._transport,
                username=endpoint.user,
                database=endpoint.database,
                configuration=settings,
            )

    def execute(
        self,
        sql: str,
        settings: dict[str, str] | None = None,
        timeout: float = CALL_SECONDS,
        watch: Callable[[], None] | None = None,
    ) -> Reply:
        """Times a statement from submitting it to its last row. `watch` is called now and then, to raise a fault."""
        cursor = _Cursor(self._connection, arraysize=BATCH_ROWS)
        reply = Reply()
        with _connection_errors():
            start = watched = time.perf_counter()
            reply.error = cursor.submit(sql, settings or {})
            reply.compile_seconds = time.perf_counter() - start
            if reply.error:
                reply.outcome, reply.seconds = "failed", reply.compile_seconds
                return reply
            # A long poll, which returns as the statement ends. Asking for progress would delay that.
            while (status := cursor.poll(get_progress_update=False)).operationState in _BUSY:
                if time.perf_counter() - start > timeout:
                    break
                if watch and time.perf_counter() - watched > _WATCH_SECONDS:
                    watch()
                    watched = time.perf_counter()
            ended = time.perf_counter()
            if status.operationState == TOperationState.FINISHED_STATE:
                _fetch(cursor, self._transport, status, reply)
                reply.fetch_seconds = time.perf_counter() - ended
            reply.seconds = time.perf_counter() - start
            reply.operation = cursor.operation
            if self.keeps_logs:
                reply.log = _log(cursor, has_failed=status.operationState == TOperationState.ERROR_STATE)
            if status.operationState in _BUSY:
                cursor.cancel()
                reply.outcome, reply.error = "timeout", f"Cancelled after {timeout:g} seconds"
            elif status.operationState != TOperationState.FINISHED_STATE:
                reply.outcome, reply.error = "failed", _without_frames(status.errorMessage or "Hive gave no reason")
            cursor.close()
        return reply

    def rows(self, sql: str, settings: dict[str, str] | None = None) -> list[tuple[Any, ...]]:
        reply = self.execute(sql, settings)
        if reply.error:
            raise Refused(reply.error)
        return reply.rows

    def set_each(self, settings: dict[str, str]) -> dict[str, str]:
        """For this session. Gives the error of each that the server does not take."""
        errors = {key: self.execute(f"SET {key}={value}").error for key, value in settings.items()}
        return {key: error.removeprefix("Error while processing statement: ") for key, error in errors.items() if error}

    def refusals(self, settings: dict[str, str]) -> dict[str, str]:
        """Sets each for this session. Gives the reason for each that the server forbids."""
        return refusals(settings, self.set_each(settings))

    def tables(self, database: str) -> set[str]:
        """Some servers give the database's name first."""
        return {row[1] if len(row) > 1 else row[0] for row in self.rows(f"SHOW TABLES IN `{database}`")}

    def product(self) -> str:
        """What the server calls itself. Spark, Impala and others speak HiveServer2's protocol too."""
        request = TGetInfoReq(self._connection.sessionHandle, TGetInfoType.CLI_DBMS_NAME)
        with _connection_errors():
            answer = self._connection.client.GetInfo(request).infoValue
        return str(answer.stringValue if answer and answer.stringValue else "a server that does not give its name")

    def close(self) -> None:
        with contextlib.suppress(HivebenchError), _connection_errors():
            self._connection.close()

    def abandon(self) -> None:
        """For a connection interrupted in mid-call. A server need not notice that it went, and would let its statement
        run on. So a new connection closes the session, which cancels that."""
        self._transport.close()
        with (
            contextlib.suppress(TException, OSError, EOFError, HivebenchError),
            contextlib.closing(open_transport(replace(self._endpoint, call_seconds=_ABANDON_SECONDS))) as transport,
        ):
            transport.open()
            TCLIService.Client(TBinaryProtocol(transport)).CloseSession(
                TCloseSessionReq(self._connection.sessionHandle)
            )


def is_unknown_setting(error: str) -> bool:
    """Hive has no code for it."""
    return "does not exist" in error


def refusals(settings: dict[str, str], errors: dict[str, str]) -> dict[str, str]:
    """A Hive that is too old to know a setting does not have what it switches."""
    return {
        key: f"The server refused {key}={settings[key]}: {error}"
        for key, error in errors.items()
        if not is_unknown_setting(error)
    }


def applications_in(log: str) -> set[str]:
    """The YARN applications that an operation log names."""
    return {f"application_{number}" for number in re.findall(r"\b(?:application|job)_(\d+_\d+)", log)}


def _log(cursor: _Cursor, has_failed: bool) -> str:
    """Hive writes it in the background, so the cause of a quick failure may not be in it yet."""
    lines, deadline = list[str](), time.perf_counter() + 2
    # A server may keep no operation logs.
    with contextlib.suppress(exc.OperationalError):
        lines += cursor.fetch_logs()
        while has_failed and not any("FAILED: " in line for line in lines) and time.perf_counter() < deadline:
            time.sleep(0.05)
            lines += cursor.fetch_logs()
    return "\n".join(lines)


def _fetch(cursor: _Cursor, transport: Any, status: Any, reply: Reply) -> None:
    try:
        reply.result = cursor.result(transport, status)
    except exc.OperationalError as error:
        reply.outcome, reply.error = "failed", _message(error)


def _without_frames(error: str) -> str:
    """Some servers put a whole stack trace into their message."""
    return re.sub(r"\n\t+(at |\.\.\. |Suppressed: ).*", "", error).strip()


def _message(error: Exception) -> str:
    status = getattr(error.args[0], "status", None) if error.args else None
    return str(status.errorMessage if status else error)


@contextlib.contextmanager
def _connection_errors() -> Iterator[None]:
    try:
        yield
    except exc.OperationalError as error:
        raise Refused(_message(error)) from error
    except (TException, OSError, EOFError) as error:
        raise ClusterError(f"hiveserver2 does not answer: {error}") from error
