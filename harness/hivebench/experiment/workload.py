"""The tables and queries that an experiment runs."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import sqlglot
from sqlglot import exp

from hivebench.paths import WORKLOADS

MEGABYTES_AT_SCALE_1 = {"lineitem": 760, "orders": 172, "partsupp": 119, "customer": 24, "part": 24, "supplier": 1.4}


@dataclass(frozen=True)
class Workload:
    folder: Path

    @classmethod
    @cache
    def named(cls, name: str) -> "Workload":
        return cls(WORKLOADS / name)

    @cached_property
    def tables(self) -> dict[str, list[exp.ColumnDef]]:
        statements = sqlglot.parse(self._text("schema.sql"), dialect="hive")
        return {create.this.this.name: create.this.expressions for create in statements if create}

    def types(self, table: str) -> dict[str, str]:
        """Each column's Hive type."""
        return {column.name: column.args["kind"].sql("hive") for column in self.tables[table]}

    @property
    def warmup(self) -> str:
        return self._text("warmup.sql")

    def sql(self, query: str, scale: float) -> str:
        return self._text(f"queries/{query}.sql").replace("${hivevar:fraction}", f"{0.0001 / scale:.10f}")

    def scans(self, query: str) -> list[str]:
        """The tables that a query names, once for each mention."""
        mentions = sqlglot.parse_one(self.sql(query, 1), dialect="hive").find_all(exp.Table)
        return [table.name for table in mentions if table.name in self.tables]

    def _text(self, name: str) -> str:
        return (self.folder / name).read_text(encoding="utf-8-sig").strip()
