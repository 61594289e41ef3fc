"""Reads and appends to a run folder."""

import csv
import gzip
import json
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from hivebench.errors import InputError
from hivebench.paths import file_name
from hivebench.results.records import FORMAT, Execution, Record
from hivebench.results.run import Run

_RECORD: TypeAdapter[Record] = TypeAdapter(Record)


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.record = path / "record.jsonl"

    def exists(self) -> bool:
        return bool(self._whole_lines())

    def read(self) -> Run:
        return Run(self.records())

    def records(self) -> list[Record]:
        lines = self._whole_lines().splitlines()
        if not lines:
            raise InputError(f"{self.path} is not a run folder: it has no {self.record.name}")
        return [self._parse(number, line) for number, line in enumerate(lines, 1)]

    def drop_torn_line(self) -> None:
        """A process killed in mid-write leaves part of a line, which the next one would run into."""
        if self.record.is_file():
            os.truncate(self.record, len(self._whole_lines()))

    def append(self, record: Record) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        with self.record.open("ab") as file:
            # In an experiment, None is a choice and not an unknown.
            file.write(record.model_dump_json(exclude_none=record.type != "header").encode() + b"\n")
            file.flush()
            os.fsync(file.fileno())

    def keep_history(self, execution_id: str, name: str, content: bytes) -> None:
        self._place("history", execution_id, f"{name}.gz").write_bytes(gzip.compress(content, compresslevel=3))

    def history(self, execution_id: str, name: str) -> bytes:
        return gzip.decompress(self._place("history", execution_id, f"{name}.gz").read_bytes())

    def keep_answer(
        self, execution: Execution, baseline: bool, columns: Sequence[str], rows: Iterable[Sequence[str | None]]
    ) -> None:
        """Keeps the baseline variant's latest answer, and every answer that was wrong or unlike those before."""
        names = [execution.query] if baseline else []
        if execution.status == "wrong" or execution.checked.same_as == execution.id:
            names.append(f"{execution.query}.{execution.id}")
        table = [columns, *rows]
        for name in names:
            path = self._place("answers", execution.dataset, execution.engine, f"{name}.csv")
            with path.open("w", newline="", encoding="utf-8") as file:
                csv.writer(file, lineterminator="\n").writerows(table)

    def _place(self, *names: str) -> Path:
        path = self.path.joinpath(*map(file_name, names))
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def _whole_lines(self) -> bytes:
        content = self.record.read_bytes() if self.record.is_file() else b""
        return content[: content.rfind(b"\n") + 1]

    def _parse(self, number: int, line: bytes) -> Record:
        try:
            if number == 1 and (version := json.loads(line)["format"]) > FORMAT:
                raise InputError(f"{self.path} has format {version}, and this hivebench reads up to {FORMAT}: upgrade")
            return _RECORD.validate_json(line)
        except (ValidationError, ValueError, KeyError, TypeError):
            raise InputError(f"{self.record}:{number}: this line is damaged or was not written by hivebench") from None
