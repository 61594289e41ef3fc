"""The right answers: DuckDB's, on the very files that are loaded. They are cached."""

import contextlib
import importlib.metadata
import itertools
import logging
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import sqlglot
from sqlglot import exp

from hivebench.data.answers import Kind, Reference, as_text
from hivebench.data.store import Source
from hivebench.experiment.workload import Workload
from hivebench.paths import cache, digest

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

log = logging.getLogger(__name__)


def references(workload: Workload, sources: dict[str, Source], queries: dict[str, str]) -> dict[str, Reference]:
    schema = {table: [column.sql("duckdb") for column in columns] for table, columns in workload.tables.items()}
    tools = [importlib.metadata.version(name) for name in ("hivebench", "duckdb", "sqlglot")]
    data = digest(
        tools, list(Reference.model_fields), schema, {table: source.sha256 for table, source in sources.items()}
    )
    files = {query: cache("answers") / f"{digest(data, sql)}.json" for query, sql in queries.items()}
    if missing := [query for query, file in files.items() if not file.exists()]:
        log.info("Working out the right answers with DuckDB.")
        with _database(schema, sources) as database:
            for query in missing:
                partial = files[query].with_suffix(".partial")
                partial.write_text(_answer(database, queries[query]).model_dump_json(), encoding="utf-8")
                partial.replace(files[query])
    return {query: Reference.model_validate_json(file.read_bytes()) for query, file in files.items()}


@contextlib.contextmanager
def _database(schema: dict[str, list[str]], sources: dict[str, Source]) -> Iterator["DuckDBPyConnection"]:
    """On disk and under a memory limit, so that the harness does not grow with the scale."""
    import duckdb

    gigabytes = sum(source.bytes for source in sources.values()) / 1e9
    limits = {
        "memory_limit": f"{max(200, int(gigabytes * 100))}MB",
        "threads": "2",
        "preserve_insertion_order": "false",
    }
    with (
        tempfile.TemporaryDirectory(dir=cache("answers")) as scratch,
        duckdb.connect(Path(scratch) / "tables.duckdb", config={**limits}) as database,
    ):
        database.execute("SET enable_progress_bar = false")
        for table, columns in schema.items():
            # A line ends in the separator, which makes one more, empty, column.
            database.execute(f"CREATE TABLE {table} ({', '.join(columns)}, line_end BOOLEAN)")
            file = exp.Literal.string(sources[table].path).sql("duckdb")
            options = "DELIMITER '|', QUOTE '', ESCAPE '', HEADER false, AUTO_DETECT false, BUFFER_SIZE 4000000"
            database.execute(f"COPY {table} FROM {file} ({options})")
            database.execute(f"ALTER TABLE {table} DROP COLUMN line_end")
        yield database


def _answer(database: "DuckDBPyConnection", sql: str) -> Reference:
    query = sqlglot.parse_one(sql, dialect="hive")
    order, limit = query.args.get("order"), query.args.get("limit")
    # Without its limit, to see which rows tie with the last one.
    query.set("limit", None)
    result = database.execute(query.sql("duckdb"))
    columns = [column[0] for column in result.description]
    kinds = [_kind(str(column[1])) for column in result.description]
    keys = [columns.index(key.this.name) for key in order.expressions] if order else []
    most = int(limit.expression.name) if limit else None

    groups, count = [], 0
    for _, tied in itertools.groupby(iter(result.fetchone, None), key=lambda row: [row[key] for key in keys]):
        if most is not None and count >= most:
            break
        groups.append([[as_text(value) for value in row] for row in tied])
        count += len(groups[-1])
    rows = count if most is None else min(count, most)
    return Reference(columns=columns, kinds=kinds, groups=groups, rows=rows, matching_rows=_matching(database, query))


def _matching(database: "DuckDBPyConnection", query: exp.Expr) -> int:
    counting = query.copy()
    for clause in ("group", "having", "order"):
        counting.set(clause, None)
    counting.set("expressions", [exp.Count(this=exp.Star())])
    return int(database.execute(counting.sql("duckdb")).fetchall()[0][0])


def _kind(duckdb_type: str) -> Kind:
    if duckdb_type in ("DOUBLE", "FLOAT"):
        return "quotient"
    return "number" if duckdb_type.startswith("DECIMAL") or "INT" in duckdb_type else "text"
