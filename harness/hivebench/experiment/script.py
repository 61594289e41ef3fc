"""A query file, made ready to run many times in one session."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

from hivebench.errors import InputError
from hivebench.experiment.changes import Change, changes, is_query, plain_name, quoted_name
from hivebench.experiment.statements import masked, statements

MAX_STATEMENTS = 1000
# With these on, a repeated query is answered without being run.
NO_SHORTCUTS = {"hive.query.results.cache.enabled": "false", "hive.compute.query.using.stats": "false"}
_QUEUES = ["tez.queue.name", "mapreduce.job.queuename", "mapred.job.queue.name", "spark.yarn.queue"]
_NOT_THE_SCRIPTS = {"hive.execution.engine", *_QUEUES, *NO_SHORTCUTS}
_DISPLAY_COMMANDS = r"!\s*(set|outputformat|verbose|brief|record|quit|exit|q)\b"


@dataclass(frozen=True)
class Step:
    line: int
    sql: str
    # The script's SETs so far. They travel with the statement, so none outlasts it.
    settings: dict[str, str]
    # The statements that remove what the session holds once this step has succeeded.
    undo: tuple[str, ...]


class Script:
    """`databases` are names for the dataset's own database, which is always the current one."""

    def __init__(
        self,
        text: str,
        where: object = "SQL",
        variables: Mapping[str, str] | None = None,
        databases: Collection[str] = (),
        tables: Collection[str] = (),
    ) -> None:
        self.where = where
        self.steps: list[Step] = []
        # What outlasts the session, with its line.
        self.changes: list[tuple[int, Change]] = []
        self.ignored: list[str] = []
        self._variables = dict(variables or {})
        self._settings: dict[str, str] = {}
        self._temporary: dict[tuple[str, str], str] = {}
        self._databases, self._tables, self._used = set(databases), set(tables), ""
        self._written: list[str] = []
        found = list(statements(text, where))
        if len(found) > MAX_STATEMENTS:
            raise InputError(f"{where} has {len(found):,} statements; the limit is {MAX_STATEMENTS:,}")
        self._temporary_later = {
            change.name for _, sql in found for change in changes(sql) if change.temporary and change.kind == "TABLE"
        }
        for line, sql in found:
            self._take(line, self._substituted(sql, line))
        if not self.steps:
            raise InputError(f"{where} holds no statement to run")

    @property
    def settings(self) -> dict[str, str]:
        return {key: value for step in self.steps for key, value in step.settings.items()}

    @cached_property
    def answering(self) -> Step | None:
        """The last query, whose rows are the answer."""
        return next((step for step in reversed(self.steps) if is_query(step.sql)), None)

    @property
    def read_back(self) -> str | None:
        """For a script without a query: what gives the rows of the last table that it fills and keeps."""
        if self.answering or not self._written:
            return None
        return f"SELECT * FROM {quoted_name(self._written[-1])}"

    @property
    def made(self) -> dict[str, str]:
        """The kind of each lasting table or view that the script creates in the current database."""
        return {
            each.name: each.kind for _, each in self.changes if each.action == "create" and each.is_in_current_database
        }

    @property
    def sql(self) -> str:
        """All that runs, as beeline would take it."""
        lines: list[str] = []
        before: dict[str, str] = {}
        for step in self.steps:
            lines += [f"SET {key}={value}" for key, value in step.settings.items() if before.get(key) != value]
            lines.append(step.sql)
            before = step.settings
        return ";\n".join(lines)

    def _take(self, line: int, sql: str) -> None:
        if sql.startswith("!"):
            if not re.match(_DISPLAY_COMMANDS, sql):
                raise InputError(f"{self.where}:{line}: {sql.split()[0]} is a command of beeline's, not SQL: remove it")
        elif assignment := re.fullmatch(r"(?is)SET\s+([^=\s]+)\s*=(.*)", sql):
            self._set(line, assignment[1], assignment[2].strip())
        elif reset := re.fullmatch(r"(?is)RESET\b(.*)", sql):
            keys = reset[1].split() or list(self._settings)
            self._settings = {key: value for key, value in self._settings.items() if key not in keys}
        elif use := re.fullmatch(r"(?is)USE\s+(\S+)", sql):
            self._use(line, plain_name(use[1]))
        elif not re.fullmatch(r"(?i)SET(\s+\S+)?", sql):
            self._add(line, self._unqualified(sql))

    def _substituted(self, sql: str, line: int) -> str:
        """Here and not on the server, so that it is known what a statement changes. Others are the server's."""

        def value(reference: re.Match[str]) -> str:
            space, name = reference.groups()
            known = self._variables | self._settings if space == "hiveconf:" else self._settings | self._variables
            if space == "hivevar:" and name not in self._variables:
                raise InputError(
                    f"{self.where}:{line}: {reference[0]} has no value: "
                    f"give {name} under `variables` in the experiment, or SET hivevar:{name} above"
                )
            return known.get(name, reference[0])

        return re.sub(r"\$\{(hivevar:|hiveconf:|)([^}$\s]+)\}", value, sql)

    def _set(self, line: int, key: str, value: str) -> None:
        space, _, name = key.rpartition(":")
        if space == "hivevar":
            self._variables[name] = value
        elif space not in ("", "hiveconf"):
            raise InputError(f"{self.where}:{line}: SET {key} would change the server for later queries: remove it")
        elif name in _NOT_THE_SCRIPTS:
            self.ignored.append(f"SET {name}")
        else:
            self._settings = self._settings | {name: value}

    def _use(self, line: int, database: str) -> None:
        if self._used not in ("", database):
            raise InputError(
                f"{self.where}:{line}: a script runs in its dataset's database, so it cannot USE both {self._used} "
                f"and {database}: write the other's tables as {database}.name"
            )
        self._used = database
        self._databases.add(database)
        self.ignored.append(f"USE {database}")

    def _unqualified(self, sql: str) -> str:
        qualified = r"(?i)(?:\b(FROM|JOIN|TABLE|VIEW|INTO|EXISTS|LIKE|TO)\s+)?(?<![\w.`])(`?(\w+)`?\.)`?(\w+)"
        for found in reversed(list(re.finditer(qualified, masked(sql)))):
            if found[3].lower() in self._databases and (found[1] or found[4].lower() in self._tables):
                sql = sql[: found.start(2)] + sql[found.end(2) :]
        return sql

    def _add(self, line: int, sql: str) -> None:
        if resource := re.fullmatch(r"(?is)ADD\s+(JAR|FILE|ARCHIVE)S?\s+(.+)", sql):
            self._temporary[resource[1].upper(), resource[2]] = f"DELETE {resource[1]} {resource[2]}"
            found = []
        else:
            found = changes(sql)
        if found and ("TABLE", found[0].name) not in self._temporary:
            # No such temporary table exists yet, so either clause could only meet a lasting one of the same name.
            if found[0].name in self._temporary_later and re.match(r"(?i)DROP\s+TABLE\s+IF\s+EXISTS\b", sql):
                return
            if found[0].temporary:
                sql = re.sub(r"(?i)^(CREATE[\w\s]+?TABLE)\s+IF\s+NOT\s+EXISTS\b", r"\1", sql)
        renames_temporary = len(found) == 2 and found[0].action == "drop" and found[0][1:3] in self._temporary
        for change in found:
            self._track(line, change._replace(temporary=True) if renames_temporary else change, sql)
        self.steps.append(Step(line, sql, self._settings, tuple(reversed(self._temporary.values()))))

    def _track(self, line: int, change: Change, sql: str) -> None:
        action, kind, name, temporary = change
        if kind == "TABLE" and action == "drop":
            self._written = [table for table in self._written if table != name]
        elif kind == "TABLE" and re.search(r"(?i)\b(SELECT|VALUES|RENAME)\b", masked(sql)):
            self._written.append(name)
        if action == "create" and temporary:
            quoted = quoted_name(name)
            self._temporary[kind, name] = f"DROP {kind if kind == 'TABLE' else f'TEMPORARY {kind}'} IF EXISTS {quoted}"
        elif action == "create" or not (temporary or (kind, name) in self._temporary):
            self.changes.append((line, change))
        elif action == "drop":
            self._temporary.pop((kind, name), None)
